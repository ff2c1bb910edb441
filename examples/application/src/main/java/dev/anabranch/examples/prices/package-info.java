/** A shop's price list, whose changes are drafted on branches and published by merging. */
package dev.anabranch.examples.prices;

/**
 * Turns the texts, JSON and values that arrive from outside into rows of a table's types, and never
 * guesses.
 */
@NullMarked
package dev.anabranch.ingest.row;

import org.jspecify.annotations.NullMarked;

/**
 * Computes the difference between two states: the rows of one table, or the objects of a catalog.
 * It only reads.
 */
@NullMarked
package dev.anabranch.database.diff;

import org.jspecify.annotations.NullMarked;

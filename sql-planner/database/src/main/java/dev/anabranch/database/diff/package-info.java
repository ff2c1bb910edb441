/**
 * Plans what differs between two states: the rows of one table, and the objects of a catalog. It
 * only reads.
 */
@NullMarked
package dev.anabranch.database.diff;

import org.jspecify.annotations.NullMarked;

/**
 * The three-way merge of a table's definition: its columns, constraints, partitioning and counters.
 * It reads no row.
 */
@NullMarked
package dev.anabranch.database.merge.shape;

import org.jspecify.annotations.NullMarked;

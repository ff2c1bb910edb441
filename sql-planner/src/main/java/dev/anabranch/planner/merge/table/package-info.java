/**
 * Merges three versions of one table: its shape, its rows and its constraints. Knows nothing of
 * commits.
 */
@NullMarked
package dev.anabranch.planner.merge.table;

import org.jspecify.annotations.NullMarked;

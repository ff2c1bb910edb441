/**
 * The history of one table's rows: {@code table_changes} and {@code table_blame}. It only reads.
 */
@NullMarked
package dev.anabranch.database.history;

import org.jspecify.annotations.NullMarked;

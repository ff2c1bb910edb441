/**
 * The history of one table's rows: {@code table_changes}, {@code table_blame} and the table's log.
 * It only reads.
 */
@NullMarked
package dev.anabranch.database.history;

import org.jspecify.annotations.NullMarked;

/**
 * Runs the statements that change a table's rows, and compaction, as plans. Edits the table it is
 * given, and moves no ref.
 */
@NullMarked
package dev.anabranch.database.modify;

import org.jspecify.annotations.NullMarked;

/**
 * The three-way merge of one table: its definition, its rows and its constraints. Rows are compared
 * by plans that the engine runs. It writes files to a workspace, but reads no commit and moves no
 * ref: what it needs from history is passed in.
 */
@NullMarked
package dev.anabranch.database.merge.table;

import org.jspecify.annotations.NullMarked;

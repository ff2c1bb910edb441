/**
 * Runs {@code INSERT}, {@code UPDATE}, {@code DELETE}, {@code MERGE INTO} and compaction, as plans.
 * It writes files and edits the table object that it is given. It commits nothing, and moves no
 * ref.
 */
@NullMarked
package dev.anabranch.database.modify;

import org.jspecify.annotations.NullMarked;

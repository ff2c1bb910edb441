/**
 * Commits changes of files as Iceberg v2 snapshots, at a cost fit for one-row statements. Reads no
 * data file, and moves no ref.
 */
@NullMarked
package dev.anabranch.storage.snapshot;

import org.jspecify.annotations.NullMarked;

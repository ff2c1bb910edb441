/** Writes a table's data and delete files, and commits them as Iceberg snapshots. Moves no ref. */
@NullMarked
package dev.anabranch.storage.write;

import org.jspecify.annotations.NullMarked;

/**
 * Writes a table's data and delete files through {@code parquet.write}, and commits them through
 * {@code snapshot}. Also chooses files to compact. Moves no ref.
 */
@NullMarked
package dev.anabranch.storage.write;

import org.jspecify.annotations.NullMarked;

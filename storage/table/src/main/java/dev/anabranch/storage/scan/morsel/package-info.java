/** Reads Parquet files in morsels, on many threads. Knows nothing of where the files come from. */
@NullMarked
package dev.anabranch.storage.scan.morsel;

import org.jspecify.annotations.NullMarked;

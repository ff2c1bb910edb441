/** Scans Parquet files that belong to no table. */
@NullMarked
package dev.anabranch.storage.scan.loose;

import org.jspecify.annotations.NullMarked;

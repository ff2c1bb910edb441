/** Scans Parquet files that belong to no table, through {@code scan.morsel}. Uses no Iceberg. */
@NullMarked
package dev.anabranch.storage.scan.loose;

import org.jspecify.annotations.NullMarked;

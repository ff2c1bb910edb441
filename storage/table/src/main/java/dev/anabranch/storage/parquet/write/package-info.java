/**
 * Encodes vectors as Parquet files with Iceberg's field ids and metrics. Knows no table, and no
 * Hadoop.
 */
@NullMarked
package dev.anabranch.storage.parquet.write;

import org.jspecify.annotations.NullMarked;

/**
 * Reads footers and column chunks of Parquet files into vectors, without Hadoop. It knows no table.
 */
@NullMarked
package dev.anabranch.storage.parquet;

import org.jspecify.annotations.NullMarked;

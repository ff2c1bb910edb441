/**
 * Reads footers and column chunks of Parquet files into vectors, without Hadoop. Pages are decoded
 * by {@code parquet.decode}. It knows nothing of tables or stores.
 */
@NullMarked
package dev.anabranch.storage.parquet;

import org.jspecify.annotations.NullMarked;

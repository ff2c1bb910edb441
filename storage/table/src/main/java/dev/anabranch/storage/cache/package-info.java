/**
 * Caches what was read from immutable files: metadata on the heap, and decoded columns in Arrow
 * memory. Uses {@code parquet} and the memory budget, and knows nothing of tables.
 */
@NullMarked
package dev.anabranch.storage.cache;

import org.jspecify.annotations.NullMarked;

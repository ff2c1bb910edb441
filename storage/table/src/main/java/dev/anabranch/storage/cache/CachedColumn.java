package dev.anabranch.storage.cache;

import dev.anabranch.storage.parquet.ColumnReader;

/** One decoded column of one row group. It never changes, so threads share it. */
interface CachedColumn extends AutoCloseable {
  /** For one thread. Its vectors are on the heap, and so outlive the column. */
  ColumnReader reader(ColumnBuffers buffers);

  long heapBytes();

  default long nativeBytes() {
    return 0;
  }

  @Override
  default void close() {}
}

package dev.anabranch.storage.cache;

import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.parquet.ColumnReader;
import org.jspecify.annotations.Nullable;

/** One decoded column of one row group. It never changes, so threads share it. */
interface CachedColumn extends AutoCloseable {
  /** For one thread. Its vectors are on the heap, and so outlive the column. */
  ColumnReader reader(ColumnBuffers buffers);

  long heapBytes();

  /** Null for a column on the heap. */
  default @Nullable ArrowArray array() {
    return null;
  }

  default long nativeBytes() {
    return 0;
  }

  @Override
  default void close() {}
}

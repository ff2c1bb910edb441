package dev.anabranch.storage.parquet;

import dev.anabranch.storage.vector.Vector;

/** Reads one column of a row group, only forwards. */
public interface ColumnReader {
  /**
   * The rows {@code base + rows[i]}, at least one, in a vector that lasts until the next call.
   *
   * @param rows strictly ascending, and after all rows that were read before
   */
  Vector read(int base, int[] rows, int count);
}

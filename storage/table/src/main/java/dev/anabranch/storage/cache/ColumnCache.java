package dev.anabranch.storage.cache;

import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;

/** One warehouse's part of the {@link ColumnPool}. No other warehouse finds its columns. */
public final class ColumnCache implements AutoCloseable {
  private final boolean off;

  /** One of no capacity keeps nothing, and needs no closing. */
  public ColumnCache(long capacity) {
    this.off = capacity == 0;
    if (!off) {
      ColumnPool.SHARED.open(this, capacity);
    }
  }

  public long usedBytes() {
    return ColumnPool.SHARED.usedBy(this);
  }

  public boolean contains(String file, RowGroup group, Projection column) {
    return !off && ColumnPool.SHARED.contains(keyOf(file, group, column));
  }

  ColumnPool.Key keyOf(String file, RowGroup group, Projection column) {
    return new ColumnPool.Key(this, file, group.firstRow(), group.rows(), column);
  }

  boolean isOff() {
    return off;
  }

  /** Scans that are still running go on without it. */
  @Override
  public void close() {
    if (!off) {
      ColumnPool.SHARED.close(this);
    }
  }
}

package dev.anabranch.storage.cache;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;

/** What one thread re-uses to read one column from the cache. */
final class ColumnBuffers {
  private final Vector out;
  private long[] longs = {};
  private int[] ints = {};

  ColumnBuffers(DataType type) {
    this.out = new Vector(type);
  }

  Vector out() {
    return out;
  }

  long[] longs(int count) {
    longs = longs.length < count ? new long[2 * count] : longs;
    return longs;
  }

  int[] ints(int count) {
    ints = ints.length < count ? new int[2 * count] : ints;
    return ints;
  }
}

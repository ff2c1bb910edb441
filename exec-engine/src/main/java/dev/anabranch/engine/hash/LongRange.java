package dev.anabranch.engine.hash;

import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of some longs. */
public record LongRange(long min, long max) {
  /** Of a flat vector's first rows, except those left out. Null unless they are held as longs. */
  public static @Nullable LongRange of(
      Vector flat, int count, boolean @Nullable [] leftOut, KeyIndex.Parallel parallel) {
    if (flat.type().layout() != Layout.LONG || flat.highs() != null) {
      return null;
    }
    Shares shares = new Shares(count);
    LongRange[] parts = new LongRange[shares.count()];
    shares.run(parallel, (share, from, to) -> parts[share] = of(flat.longs(), from, to, leftOut));
    LongRange all = parts[0];
    for (LongRange part : parts) {
      all = new LongRange(Math.min(all.min, part.min), Math.max(all.max, part.max));
    }
    return all;
  }

  private static LongRange of(long[] values, int from, int to, boolean @Nullable [] leftOut) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      if (leftOut == null || !leftOut[row]) {
        min = values[row] < min ? values[row] : min;
        max = values[row] > max ? values[row] : max;
      }
    }
    return new LongRange(min, max);
  }

  public boolean isEmpty() {
    return min > max;
  }
}

package dev.anabranch.engine.hash;

import dev.anabranch.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * A bitmap of integers from a small range. It is exact and far smaller than a hash table, and a
 * member's rank, the number of members below it, is a perfect hash.
 */
public final class DenseSet {
  private static final long ALWAYS_DENSE_RANGE = 1 << 16;
  private static final long CACHED_RANGE = 1 << 24;
  private static final long MAX_RANGE = 1L << 31;

  /** For each value, the bits that are worth clearing even if only a few rows will be tested. */
  private static final long CHEAP_RANGE = 1 << 9;

  private final long min;
  private final long range;

  /** Has one extra bit, always clear, which values outside the range test to avoid a branch. */
  private final long[] bits;

  private DenseSet(long min, long range, long[] bits) {
    this.min = min;
    this.range = range;
    this.bits = bits;
  }

  /**
   * The set of a flat vector's first {@code count} rows, except those left out. Null unless they
   * are integers in a range small enough for a bitmap.
   */
  public static @Nullable DenseSet of(
      Vector flat,
      int count,
      boolean @Nullable [] leftOut,
      boolean fewProbes,
      KeyIndex.Parallel parallel) {
    return of(
        LongRange.of(flat, count, leftOut, parallel), flat, count, leftOut, fewProbes, parallel);
  }

  /** The same, for rows whose range is known. */
  public static @Nullable DenseSet of(
      @Nullable LongRange range,
      Vector flat,
      int count,
      boolean @Nullable [] leftOut,
      boolean fewProbes,
      KeyIndex.Parallel parallel) {
    if (range == null || range.isEmpty()) {
      return range == null ? null : new DenseSet(0, 0, new long[1]);
    }
    long[] values = flat.longs();
    long min = range.min();
    long max = range.max();
    long worthwhile =
        Math.max(
            Math.min((fewProbes ? CHEAP_RANGE : ALWAYS_DENSE_RANGE) * count, CACHED_RANGE),
            (long) Long.SIZE * count);
    if (Long.compareUnsigned(max - min, Math.min(worthwhile, MAX_RANGE)) >= 0) {
      return null;
    }
    long size = max - min + 1;
    return new DenseSet(
        min,
        size,
        new Shares(count)
            .bitmap(
                (int) (size >>> 6) + 1,
                parallel,
                (bits, from, to) -> {
                  for (int row = from; row < to; row++) {
                    if (leftOut == null || !leftOut[row]) {
                      long bit = values[row] - min;
                      bits[(int) (bit >>> 6)] |= 1L << bit;
                    }
                  }
                }));
  }

  /** Puts the rows of a flat vector that are members into {@code rows}, and counts them. */
  public int select(Vector flat, int count, int[] rows) {
    long[] values = flat.longs();
    long[] words = bits;
    int found = 0;
    for (int row = 0; row < count; row++) {
      long bit = values[row] - min;
      long outside = (bit | (range - bit)) >> 63;
      bit = (bit & ~outside) | (range & outside);
      rows[found] = row;
      found += (int) (words[(int) (bit >>> 6)] >>> bit) & 1;
    }
    if (Hashing.isPlainLong(flat)) {
      return found;
    }
    long[] highs = flat.highs();
    int kept = 0;
    for (int i = 0; i < found; i++) {
      int row = rows[i];
      if (!flat.isNull(row) && (highs == null || highs[row] == values[row] >> 63)) {
        rows[kept++] = row;
      }
    }
    return kept;
  }

  /** For {@link #rank}: the members before each word of bits, then all of them. */
  int[] countsBeforeWords() {
    int[] counts = new int[bits.length + 1];
    for (int word = 0; word < bits.length; word++) {
      counts[word + 1] = counts[word] + Long.bitCount(bits[word]);
    }
    return counts;
  }

  int rank(long member, int[] countsBeforeWords) {
    long bit = member - min;
    int word = (int) (bit >>> 6);
    return countsBeforeWords[word] + Long.bitCount(bits[word] & ((1L << bit) - 1));
  }
}

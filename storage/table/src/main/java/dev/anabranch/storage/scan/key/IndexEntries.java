package dev.anabranch.storage.scan.key;

import java.util.Arrays;

/**
 * Sorts and searches an index's entries. Each is a long with a row's unsigned {@link KeyHash} in
 * bits 31 to 62, and its position in the file below that.
 */
final class IndexEntries {
  static final int POSITION_BITS = 31;
  static final long POSITION_MASK = (1L << POSITION_BITS) - 1;

  private static final int DIGIT_BITS = 11;
  private static final int RADIX = 1 << DIGIT_BITS;
  private static final int TOP_SHIFT = Long.SIZE - 1 - DIGIT_BITS;

  /**
   * A longer run of entries does not fit the processor's cache, and is split before it is sorted.
   */
  private static final int MAX_UNSPLIT = 1 << 17;

  private IndexEntries() {}

  /** The lowest entry that has this hash. */
  static long lowest(int hash) {
    return Integer.toUnsignedLong(hash) << POSITION_BITS;
  }

  /** The entries of consecutive rows, by a radix sort, which keeps equal hashes in row order. */
  static long[] sorted(int[] hashes, int firstPosition) {
    long[] entries = new long[hashes.length];
    if (hashes.length <= MAX_UNSPLIT) {
      Arrays.setAll(entries, row -> lowest(hashes[row]) | (firstPosition + row));
      sort(entries, 0, entries.length, Long.SIZE - 1);
      return entries;
    }
    int[] next = new int[RADIX];
    for (int hash : hashes) {
      next[(int) (lowest(hash) >>> TOP_SHIFT)]++;
    }
    countsToStarts(next);
    for (int row = 0; row < hashes.length; row++) {
      long entry = lowest(hashes[row]) | (firstPosition + row);
      entries[next[(int) (entry >>> TOP_SHIFT)]++] = entry;
    }
    for (int digit = 0; digit < RADIX; digit++) {
      sort(entries, digit == 0 ? 0 : next[digit - 1], next[digit], TOP_SHIFT);
    }
    return entries;
  }

  /** Sorts a run whose entries agree from bit {@code top} up. */
  private static void sort(long[] entries, int from, int to, int top) {
    if (to - from < RADIX / 8 || to - from > MAX_UNSPLIT) {
      Arrays.sort(entries, from, to);
      return;
    }
    long[] before = new long[to - from];
    int[] next = new int[RADIX];
    for (int shift = POSITION_BITS; shift < top; shift += DIGIT_BITS) {
      System.arraycopy(entries, from, before, 0, before.length);
      Arrays.fill(next, 0);
      for (long entry : before) {
        next[(int) (entry >>> shift) & (RADIX - 1)]++;
      }
      countsToStarts(next);
      for (long entry : before) {
        entries[from + next[(int) (entry >>> shift) & (RADIX - 1)]++] = entry;
      }
    }
  }

  private static void countsToStarts(int[] counts) {
    for (int digit = 0, total = 0; digit < counts.length; digit++) {
      int count = counts[digit];
      counts[digit] = total;
      total += count;
    }
  }

  /** Adds the positions that have the hash, until {@code out} overflows. */
  static void find(long[] entries, int hash, Positions out) {
    long lowest = lowest(hash);
    for (int at = firstAtLeast(entries, lowest);
        at < entries.length && (entries[at] & ~POSITION_MASK) == lowest && !out.overflows();
        at++) {
      out.add((int) (entries[at] & POSITION_MASK));
    }
  }

  /** Hashes are spread evenly, so interpolation lands within a cache line or two. */
  static int firstAtLeast(long[] entries, long target) {
    int last = entries.length - 1;
    if (last < 0 || target <= entries[0]) {
      return 0;
    } else if (target > entries[last]) {
      return entries.length;
    }
    double density = last / (double) (entries[last] - entries[0]);
    int guess = 0;
    for (int step = 0; step < 3; step++) {
      guess =
          (int) Math.max(0, Math.min(last, guess + (double) (target - entries[guess]) * density));
    }
    int low = guess;
    int high = guess;
    for (long step = 2; entries[low] >= target; step *= 2) {
      high = low;
      low = (int) Math.max(0, low - step);
    }
    for (long step = 2; entries[high] < target; step *= 2) {
      low = high;
      high = (int) Math.min(last, high + step);
    }
    int found = Arrays.binarySearch(entries, low, high, target);
    return found < 0 ? -found - 1 : found;
  }
}

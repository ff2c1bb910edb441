package dev.anabranch.engine.sort;

import dev.anabranch.storage.error.Cancellation;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the value of a rank in linear time, by reordering the values. */
public final class Quickselect {
  private static final int SORTED_ROWS = 16;
  private static final int ROWS_BETWEEN_CHECKS = 1 << 16;

  private Quickselect() {}

  /**
   * Puts the value of this rank in its place, with no greater one before it and no lesser after.
   */
  public static long select(long[] values, int size, int rank) {
    int from = 0;
    int to = size;
    while (to - from > SORTED_ROWS) {
      if (to - from > ROWS_BETWEEN_CHECKS) {
        Cancellation.current().check();
      }
      long pivot = pivot(values, from, to);
      int split = moveDown(values, from, to, pivot);
      if (rank < split) {
        to = split;
      } else if (split > from) {
        from = split;
      } else {
        // The pivot is the least value, so its copies are what is moved.
        from = pivot == Long.MAX_VALUE ? to : moveDown(values, from, to, pivot + 1);
        if (rank < from) {
          return pivot;
        }
      }
    }
    Arrays.sort(values, from, to);
    return values[rank];
  }

  /** After {@link #select}: the value of the next rank. */
  public static long next(long[] values, int size, int rank) {
    long least = Long.MAX_VALUE;
    for (int i = rank + 1; i < size; i++) {
      least = values[i] < least ? values[i] : least;
    }
    return least;
  }

  /** The median of three at random, so that no order of the input is a bad one. */
  private static long pivot(long[] values, int from, int to) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long a = values[random.nextInt(from, to)];
    long b = values[random.nextInt(from, to)];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), values[random.nextInt(from, to)]));
  }

  /** Lomuto's partition with no branch. Returns where the values below the pivot end. */
  private static int moveDown(long[] values, int from, int to, long pivot) {
    int end = from;
    for (int i = from; i < to; i++) {
      long value = values[i];
      values[i] = values[end];
      values[end] = value;
      long difference = value - pivot;
      end += (int) ((difference ^ ((value ^ pivot) & (difference ^ value))) >>> 63);
    }
    return end;
  }
}

package dev.anabranch.engine.function.aggregate;

import java.util.Arrays;

/** Grows the arrays that hold an entry for each group. */
final class GroupArrays {
  private GroupArrays() {}

  static int capacity(int current, int needed) {
    return Math.max(needed, (int) Math.min(Integer.MAX_VALUE - 16, 2L * current));
  }

  static long[] grow(long[] array, int needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, capacity(array.length, needed));
  }

  static double[] grow(double[] array, int needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, capacity(array.length, needed));
  }

  static int[] grow(int[] array, int needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, capacity(array.length, needed));
  }
}

package dev.anabranch.storage.scan.key;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Collects the positions that a look-up finds in one file, up to a limit. */
final class Positions {
  private static final int[] NONE = {};

  private final long limit;
  private int[] values = NONE;
  private int size;

  Positions(long limit) {
    this.limit = limit;
  }

  void add(int position) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(2, 2 * size));
    }
    values[size++] = position;
  }

  boolean overflows() {
    return size > limit;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Those that pass the test, ascending and each once. It is the last call. */
  int[] ascending(IntPredicate wanted) {
    Arrays.sort(values, 0, size);
    int kept = 0;
    for (int i = 0, previous = -1; i < size; i++) {
      int position = values[i];
      if (position != previous && wanted.test(position)) {
        values[kept++] = position;
      }
      previous = position;
    }
    return Arrays.copyOf(values, kept);
  }
}

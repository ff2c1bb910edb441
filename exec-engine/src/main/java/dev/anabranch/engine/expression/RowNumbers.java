package dev.anabranch.engine.expression;

import dev.anabranch.storage.vector.Vectors;

/** Selection vectors: ascending lists of row numbers. */
final class RowNumbers {
  static final int[] NONE = {};

  private RowNumbers() {}

  /** {@code buffer}, or a new one if it has no room for {@code count}. */
  static int[] reserve(int[] buffer, int count) {
    return buffer.length >= count ? buffer : new int[Math.max(count, 2 * buffer.length)];
  }

  /** A buffer that starts with all of {@code count} rows. */
  static int[] all(int[] buffer, int count) {
    int[] rows = reserve(buffer, count);
    System.arraycopy(Vectors.allRows(count), 0, rows, 0, count);
    return rows;
  }

  /**
   * Set difference of {@code rows} and its subset {@code taken}. The output may be {@code rows}.
   */
  static int subtract(int[] rows, int count, int[] taken, int takenCount, int[] rowsOut) {
    if (takenCount == 0) {
      System.arraycopy(rows, 0, rowsOut, 0, count);
      return count;
    }
    // Flags let the CPU overlap iterations, where each step of a merge would wait for the last.
    int first = rows[0];
    byte[] marks = new byte[rows[count - 1] - first + 1];
    for (int i = 0; i < takenCount; i++) {
      marks[taken[i] - first] = 1;
    }
    for (int i = 0, kept = 0; i < count; i++) {
      int row = rows[i];
      rowsOut[kept] = row;
      kept += 1 - marks[row - first];
    }
    return count - takenCount;
  }
}

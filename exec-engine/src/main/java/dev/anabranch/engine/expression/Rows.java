package dev.anabranch.engine.expression;

import dev.anabranch.storage.vector.Vectors;

/** Ascending lists of row numbers. */
final class Rows {
  static final int[] NONE = {};

  private Rows() {}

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

  /** Writes the rows that are not among {@code taken}, which they include. It may be in place. */
  static int subtract(int[] rows, int count, int[] taken, int takenCount, int[] rowsOut) {
    int kept = 0;
    int i = 0;
    for (int next = 0; next < takenCount; i++) {
      int row = rows[i];
      int differs = (row - taken[next]) >>> 31;
      rowsOut[kept] = row;
      kept += differs;
      next += 1 - differs;
    }
    System.arraycopy(rows, i, rowsOut, kept, count - i);
    return count - takenCount;
  }
}

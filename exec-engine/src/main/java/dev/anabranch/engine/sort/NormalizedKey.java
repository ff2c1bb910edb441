package dev.anabranch.engine.sort;

import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Encodes one sort key as a sequence of longs, its <i>parts</i>, that compare as the key does: a
 * null flag if needed, then the value, or 7 bytes at a time of a string. A part is computed only
 * for rows that tie on all earlier parts, so a long string is read only until it differs.
 */
record NormalizedKey(Vector column, SortField field, OperatorContext context) {
  static final int END = Integer.MAX_VALUE;
  private static final int NULL_FLAG = -1;
  private static final int RANKED_ROWS_PER_CHECK = 256;

  /**
   * A string's part is this many bytes, then the remaining length, capped at one more than this.
   */
  private static final int BYTES_PER_PART = 7;

  int firstPart() {
    return column.nulls() == null ? 0 : NULL_FLAG;
  }

  /** The next part to compare for the rows that tie with this one, or {@link #END}. */
  int partAfter(int part, int row) {
    if (part == NULL_FLAG) {
      return column.isNull(row) ? END : 0;
    }
    boolean more =
        column.type().layout() == Layout.BYTES
            ? column.lengths()[row] > (part + 1L) * BYTES_PER_PART
            : part == 0 && column.highs() != null;
    return more ? part + 1 : END;
  }

  /** Sets {@code words[i]} to a part of row {@code rows[i]}, for i in {@code from..to}. */
  void load(int part, int[] rows, int from, int to, long[] words) {
    if (part == NULL_FLAG) {
      for (int i = from; i < to; i++) {
        words[i] = column.isNull(rows[i]) == field.nullsFirst() ? 0 : 1;
      }
      return;
    }
    switch (column.type().layout()) {
      case LONG -> loadLongs(part, rows, from, to, words);
      case DOUBLE -> {
        for (int i = from; i < to; i++) {
          long bits = Double.doubleToLongBits(column.doubles()[rows[i]] + 0.0);
          words[i] = bits ^ (bits >> 63 >>> 1);
        }
      }
      case BYTES -> loadBytes(part * BYTES_PER_PART, rows, from, to, words);
      case REPEATED, STRUCT -> loadRanks(rows, from, to, words);
    }
    for (int i = from; field.descending() && i < to; i++) {
      words[i] = ~words[i];
    }
  }

  private void loadLongs(int part, int[] rows, int from, int to, long[] words) {
    long[] highs = column.highs();
    long[] values = highs != null && part == 0 ? highs : column.longs();
    long unsigned = part == 0 ? 0 : Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      words[i] = values[rows[i]] ^ unsigned;
    }
  }

  private void loadBytes(int offset, int[] rows, int from, int to, long[] words) {
    byte[] bytes = column.bytes();
    int[] starts = column.starts();
    int[] lengths = column.lengths();
    for (int i = from; i < to; i++) {
      int left = lengths[rows[i]] - offset;
      long prefix =
          Hashing.shortWord(bytes, starts[rows[i]] + offset, Math.min(left, BYTES_PER_PART));
      words[i] = (Long.reverseBytes(prefix) | Math.min(left, BYTES_PER_PART + 1)) ^ Long.MIN_VALUE;
    }
  }

  private void loadRanks(int[] rows, int from, int to, long[] words) {
    Comparator<Integer> byValue =
        (a, b) -> {
          if (a % RANKED_ROWS_PER_CHECK == 0) {
            context.check();
          }
          return Ordering.compare(column, rows[a], column, rows[b]);
        };
    List<Integer> sorted = IntStream.range(from, to).boxed().sorted(byValue).toList();
    long rank = 0;
    for (int i = 0; i < sorted.size(); i++) {
      rank += i > 0 && byValue.compare(sorted.get(i - 1), sorted.get(i)) != 0 ? 1 : 0;
      words[sorted.get(i)] = rank;
    }
  }
}

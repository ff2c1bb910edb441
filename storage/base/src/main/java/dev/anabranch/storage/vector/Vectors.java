package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.TypeKind;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Moves rows between vectors of one type. Rows may be named in any order, and more than once. */
public final class Vectors {
  private static final int[] ASCENDING = IntStream.range(0, Batch.MAX_ROWS).toArray();

  private Vectors() {}

  /** A read-only array that starts 0, 1, 2 and has at least {@code count} entries. */
  public static int[] allRows(int count) {
    return count <= ASCENDING.length ? ASCENDING : IntStream.range(0, count).toArray();
  }

  /**
   * Makes {@code target} the given rows of {@code source}. It keeps the encoding and may share the
   * source's bytes, so it lasts only as long as the source does.
   */
  public static void gather(Vector source, int[] rows, int count, Vector target) {
    switch (source.encoding()) {
      case FLAT -> gatherFlat(source, rows, count, target);
      case CONSTANT -> target.setConstant(source.values(), count);
      case DICTIONARY ->
          pick(source.ids(), rows, count, target.setDictionary(source.values(), count), 0);
    }
  }

  /** As {@link #gather}, for {@code count} rows of a flat vector from {@code from} on. */
  public static void slice(Vector source, int from, int count, Vector target) {
    if (source.nulls() != null
        || source.type().layout() == TypeKind.Layout.STRUCT
        || source.childCount() > 0
        || source.highs() != null) {
      int[] rows = new int[count];
      Arrays.setAll(rows, i -> from + i);
      gatherFlat(source, rows, count, target);
      return;
    }
    target.reset(count);
    switch (source.type().layout()) {
      case LONG -> System.arraycopy(source.longs(), from, target.longs(), 0, count);
      case DOUBLE -> System.arraycopy(source.doubles(), from, target.doubles(), 0, count);
      default -> {
        target.borrowBytes(source.bytes());
        System.arraycopy(source.starts(), from, target.starts(), 0, count);
        System.arraycopy(source.lengths(), from, target.lengths(), 0, count);
      }
    }
  }

  static void gatherFlat(Vector source, int[] rows, int count, Vector target) {
    target.reset(count);
    switch (source.type().layout()) {
      case BYTES -> {
        copyNulls(source, rows, count, target, 0);
        target.borrowBytes(source.bytes());
        pick(source.starts(), rows, count, target.starts(), 0);
        pick(source.lengths(), rows, count, target.lengths(), 0);
      }
      default -> copy(source, rows, count, target, 0);
    }
  }

  /** Copies all rows to the end of a flat vector that owns its bytes. */
  public static void append(Vector source, Vector target) {
    append(source, allRows(source.size()), source.size(), target);
  }

  /** Copies the given rows to the end of a flat vector that owns its bytes. */
  public static void append(Vector source, int[] rows, int count, Vector target) {
    int offset = target.size();
    target.resize(offset + count);
    copy(source.flat(), rows, count, target, offset);
  }

  /** A flat copy that shares nothing with {@code source}. */
  public static Vector copyOf(Vector source) {
    Vector copy = new Vector(source.type());
    append(source, copy);
    return copy;
  }

  /** Copies rows of a flat source over the target's unset rows from {@code offset} on. */
  public static void copy(Vector source, int[] rows, int count, Vector target, int offset) {
    copyNulls(source, rows, count, target, offset);
    switch (source.type().layout()) {
      case LONG -> copyLongs(source, rows, count, target, offset);
      case DOUBLE -> {
        double[] from = source.doubles();
        double[] to = target.doubles();
        if (rows == ASCENDING) {
          System.arraycopy(from, 0, to, offset, count);
          return;
        }
        for (int i = 0; i < count; i++) {
          to[offset + i] = from[rows[i]];
        }
      }
      case BYTES -> Slices.copy(source, rows, count, target, offset);
      case REPEATED -> copyRepeated(source, rows, count, target, offset);
      case STRUCT -> {
        for (int child = 0; child < source.childCount(); child++) {
          copy(source.child(child), rows, count, target.child(child), offset);
        }
      }
    }
  }

  /**
   * As {@link #copy}, for rows that are only kept for a while. Text is copied in one piece, with
   * what lies between the values, if that takes at most {@code growth} times their own bytes.
   */
  public static void copyLoosely(
      Vector source, int[] rows, int count, Vector target, int offset, double growth) {
    if (source.type().layout() == TypeKind.Layout.BYTES
        && Slices.copySpan(source, rows, count, target, offset, growth)) {
      copyNulls(source, rows, count, target, offset);
    } else {
      copy(source, rows, count, target, offset);
    }
  }

  /**
   * As {@link #append}, by {@link #copyLoosely}. A page's text, or a small dictionary, is one copy.
   */
  public static void appendLoosely(Vector source, int count, Vector target) {
    int offset = target.size();
    target.resize(offset + count);
    copyLoosely(source.flat(), allRows(count), count, target, offset, 1.5);
  }

  private static void copyNulls(Vector source, int[] rows, int count, Vector target, int offset) {
    boolean[] from = source.nulls();
    if (from != null) {
      boolean[] to = target.writableNulls();
      for (int i = 0; i < count; i++) {
        to[offset + i] = from[rows[i]];
      }
    }
  }

  private static void copyLongs(Vector source, int[] rows, int count, Vector target, int offset) {
    long[] lows = target.longs();
    pick(source.longs(), rows, count, lows, offset);
    long[] sourceHighs = source.highs();
    long[] targetHighs = target.highs();
    if (sourceHighs != null) {
      pick(sourceHighs, rows, count, target.widen(), offset);
    } else if (targetHighs != null) {
      for (int row = offset; row < offset + count; row++) {
        targetHighs[row] = lows[row] >> 63;
      }
    }
  }

  private static void copyRepeated(
      Vector source, int[] rows, int count, Vector target, int offset) {
    int[] lengths = target.lengths();
    pick(source.lengths(), rows, count, lengths, offset);
    int[] elements = new int[Math.toIntExact(sum(lengths, offset, count))];
    int first = target.child(0).size();
    int taken = 0;
    for (int i = 0; i < count; i++) {
      target.starts()[offset + i] = first + taken;
      for (int element = 0; element < lengths[offset + i]; element++) {
        elements[taken++] = source.starts()[rows[i]] + element;
      }
    }
    for (int child = 0; child < source.childCount(); child++) {
      append(source.child(child), elements, taken, target.child(child));
    }
  }

  static long sum(int[] values, int offset, int count) {
    long total = 0;
    for (int i = offset; i < offset + count; i++) {
      total += values[i];
    }
    return total;
  }

  static void pick(int[] from, int[] rows, int count, int[] to, int offset) {
    if (rows == ASCENDING) {
      System.arraycopy(from, 0, to, offset, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      to[offset + i] = from[rows[i]];
    }
  }

  private static void pick(long[] from, int[] rows, int count, long[] to, int offset) {
    if (rows == ASCENDING) {
      System.arraycopy(from, 0, to, offset, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      to[offset + i] = from[rows[i]];
    }
  }
}

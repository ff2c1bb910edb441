package dev.anabranch.storage.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Copies the values of flat vectors of text or bytes. */
final class Slices {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Up to this length, two words are quicker than a call. */
  private static final int SHORT = 2 * Long.BYTES;

  private Slices() {}

  /** Packs the values, in the order of the rows. */
  static void copy(Vector source, int[] rows, int count, Vector target, int offset) {
    int[] starts = target.starts();
    int[] lengths = target.lengths();
    Vectors.pick(source.lengths(), rows, count, lengths, offset);
    Vectors.pick(source.starts(), rows, count, starts, offset);
    long total = Vectors.sum(lengths, offset, count);
    int position = target.allocateBytes(total);
    byte[] from = source.bytes();
    byte[] to = target.bytes();
    int lastFrom = from.length - SHORT;
    long lastTo = position + total - SHORT;
    for (int row = offset; row < offset + count; row++) {
      int start = starts[row];
      int length = lengths[row];
      if (length <= SHORT && start <= lastFrom && position <= lastTo) {
        // What this writes past the value, the next ones overwrite.
        LONGS.set(to, position, (long) LONGS.get(from, start));
        LONGS.set(to, position + Long.BYTES, (long) LONGS.get(from, start + Long.BYTES));
      } else {
        System.arraycopy(from, start, to, position, length);
      }
      starts[row] = position;
      position += length;
    }
  }

  /** Returns false, and does nothing, if the values lie too far apart. */
  static boolean copySpan(
      Vector source, int[] rows, int count, Vector target, int offset, double growth) {
    int[] starts = source.starts();
    int[] lengths = source.lengths();
    int first = Integer.MAX_VALUE;
    int end = 0;
    long total = 0;
    for (int i = 0; i < count; i++) {
      int start = starts[rows[i]];
      int length = lengths[rows[i]];
      // An empty value may claim any place.
      first = Math.min(first, start | (length - 1) >> 31 >>> 1);
      end = Math.max(end, (start + length) & -length >> 31);
      total += length;
    }
    if (total == 0 || end - first > growth * (double) total) {
      return false;
    }
    int position = target.allocateBytes(end - first);
    System.arraycopy(source.bytes(), first, target.bytes(), position, end - first);
    int[] moved = target.starts();
    for (int i = 0; i < count; i++) {
      moved[offset + i] = (starts[rows[i]] - first + position) & -lengths[rows[i]] >> 31;
    }
    Vectors.pick(lengths, rows, count, target.lengths(), offset);
    return true;
  }
}

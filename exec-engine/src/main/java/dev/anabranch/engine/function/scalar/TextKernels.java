package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Utf8;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.function.IntUnaryOperator;

/** The text functions that run over whole columns often enough to work on UTF-8 directly. */
final class TextKernels {
  private TextKernels() {}

  /** Positions before the start count against the length, as in the standard. Nothing is copied. */
  static void substring(Vector[] arguments, Vector out) {
    Vector text = arguments[0].flat();
    long[] firsts = arguments[1].flat().longs();
    long[] counts = arguments.length > 2 ? arguments[2].flat().longs() : null;
    boolean isText = out.type().kind() == TypeKind.VARCHAR;
    out.borrowBytes(text.bytes());
    for (int row = 0; row < out.size(); row++) {
      if (out.isNull(row)) {
        out.setNull(row);
        continue;
      }
      long first = Math.max(-Integer.MAX_VALUE, Math.min(firsts[row], Integer.MAX_VALUE));
      if (counts != null && counts[row] < 0) {
        throw SqlState.SUBSTRING_ERROR.error("A substring cannot have the length %d.", counts[row]);
      }
      long count =
          counts == null ? Integer.MAX_VALUE : Math.max(0, counts[row] + Math.min(0, first - 1));
      int end = text.starts()[row] + text.lengths()[row];
      int start = skip(text, text.starts()[row], end, Math.max(0, first - 1), isText);
      out.starts()[row] = start;
      out.lengths()[row] = (counts == null ? end : skip(text, start, end, count, isText)) - start;
    }
  }

  private static int skip(Vector text, int from, int end, long count, boolean characters) {
    return characters
        ? Utf8.skip(text.bytes(), from, end, count)
        : from + (int) Math.min(end - from, count);
  }

  /** {@code left} and {@code right}. A negative count says how many characters to leave out. */
  static Kernel end(boolean left) {
    return (arguments, out) -> {
      Vector text = arguments[0].flat();
      long[] counts = arguments[1].flat().longs();
      out.borrowBytes(text.bytes());
      for (int row = 0; row < out.size(); row++) {
        int start = text.starts()[row];
        int end = start + text.lengths()[row];
        long count = Math.max(-Integer.MAX_VALUE, Math.min(counts[row], Integer.MAX_VALUE));
        boolean fromStart = left == (count >= 0);
        int cut =
            Utf8.skip(
                text.bytes(),
                start,
                end,
                fromStart
                    ? Math.abs(count)
                    : Utf8.count(text.bytes(), start, end) - Math.abs(count));
        out.starts()[row] = left ? start : cut;
        out.lengths()[row] = left ? cut - start : end - cut;
      }
    };
  }

  static void length(Vector[] arguments, Vector out) {
    Vector text = arguments[0].flat();
    for (int row = 0; row < out.size(); row++) {
      out.longs()[row] =
          Utf8.count(text.bytes(), text.starts()[row], text.starts()[row] + text.lengths()[row]);
    }
  }

  /** The number of bytes of a text, or of elements of an array or map. */
  static void sliceLength(Vector[] arguments, Vector out) {
    int[] lengths = arguments[0].flat().lengths();
    for (int row = 0; row < out.size(); row++) {
      out.longs()[row] = lengths[row];
    }
  }

  static Kernel changeCase(boolean upper) {
    int first = upper ? 'a' : 'A';
    return (arguments, out) -> {
      Vector text = arguments[0].flat();
      for (int row = 0; row < out.size(); row++) {
        if (out.isNull(row)) {
          continue;
        }
        out.setBytes(row, text.bytes(), text.starts()[row], text.lengths()[row]);
        byte[] bytes = out.bytes();
        int seen = 0;
        for (int i = out.starts()[row], end = i + out.lengths()[row]; i < end; i++) {
          seen |= bytes[i];
          bytes[i] ^= (byte) (bytes[i] >= first && bytes[i] < first + 26 ? 0x20 : 0);
        }
        if (seen < 0) {
          String wide = Values.getString(text, row);
          Values.set(
              out,
              row,
              mapCodePoints(wide, upper ? Character::toUpperCase : Character::toLowerCase));
        }
      }
    };
  }

  private static String mapCodePoints(String text, IntUnaryOperator mapping) {
    int[] points = text.codePoints().map(mapping).toArray();
    return new String(points, 0, points.length);
  }
}

package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Utf8;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** The functions that look for one text in another. They work on UTF-8, and most copy nothing. */
final class TextSearch {
  private TextSearch() {}

  /** Sets one row of the result. {@code start} and {@code end} bound the text in {@code bytes}. */
  private interface Search {
    void apply(byte[] bytes, int start, int end, byte[] part, int row);
  }

  /** Runs on each row that is not null, with the part in an array of its own. */
  private static void each(Vector texts, Vector parts, Vector out, Search search) {
    Vector text = texts.flat();
    byte[] constant =
        parts.encoding() == Vector.Encoding.CONSTANT ? Values.getBytes(parts.values(), 0) : null;
    byte[] bytes = text.bytes();
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    for (int row = 0, size = out.size(); row < size; row++) {
      if (!out.isNull(row)) {
        search.apply(
            bytes,
            starts[row],
            starts[row] + lengths[row],
            constant == null ? Values.getBytes(parts, row) : constant,
            row);
      }
    }
  }

  /** {@code text} is the argument that is searched, 0 or 1. */
  static Kernel position(int text) {
    return (arguments, out) ->
        each(
            arguments[text],
            arguments[1 - text],
            out,
            (bytes, start, end, part, row) -> {
              int at = Utf8.indexOf(bytes, start, end, part);
              out.longs()[row] = at < 0 ? 0 : Utf8.count(bytes, start, at) + 1L;
            });
  }

  static Kernel hasAffix(boolean atStart) {
    return (arguments, out) ->
        each(
            arguments[0],
            arguments[1],
            out,
            (bytes, start, end, part, row) ->
                out.longs()[row] =
                    part.length <= end - start
                            && Utf8.isAt(bytes, atStart ? start : end - part.length, part)
                        ? 1
                        : 0);
  }

  static void splitPart(Vector[] arguments, Vector out) {
    long[] numbers = arguments[2].flat().longs();
    out.borrowBytes(arguments[0].flat().bytes());
    each(
        arguments[0],
        arguments[1],
        out,
        (bytes, start, end, delimiter, row) -> {
          if (numbers[row] == 0) {
            throw SqlState.INVALID_ARGUMENT.error(
                "split_part counts from 1, or from -1 at the end.");
          }
          long skipped =
              numbers[row] > 0
                  ? numbers[row] - 1
                  : occurrences(bytes, start, end, delimiter) + 1 + numbers[row];
          int from = start;
          int to = next(bytes, from, end, delimiter);
          for (; skipped > 0 && to >= 0; skipped--) {
            from = to + delimiter.length;
            to = next(bytes, from, end, delimiter);
          }
          out.starts()[row] = from;
          out.lengths()[row] = skipped != 0 ? 0 : (to < 0 ? end : to) - from;
        });
  }

  static void replace(Vector[] arguments, Vector out) {
    Vector with = arguments.length > 2 ? arguments[2].flat() : null;
    each(
        arguments[0],
        arguments[1],
        out,
        (bytes, start, end, part, row) -> {
          int width = with == null ? 0 : with.lengths()[row];
          int length =
              Failures.checkLength(
                  end
                      - start
                      + (double) occurrences(bytes, start, end, part) * (width - part.length));
          int position = out.allocateBytes(length);
          out.starts()[row] = position;
          out.lengths()[row] = length;
          int from = start;
          for (int at = next(bytes, from, end, part); at >= 0; at = next(bytes, from, end, part)) {
            System.arraycopy(bytes, from, out.bytes(), position, at - from);
            position += at - from;
            if (with != null) {
              System.arraycopy(with.bytes(), with.starts()[row], out.bytes(), position, width);
            }
            position += width;
            from = at + part.length;
          }
          System.arraycopy(bytes, from, out.bytes(), position, end - from);
        });
  }

  /** An empty delimiter is nowhere. */
  private static int next(byte[] bytes, int from, int end, byte[] delimiter) {
    return delimiter.length == 0 ? -1 : Utf8.indexOf(bytes, from, end, delimiter);
  }

  private static int occurrences(byte[] bytes, int start, int end, byte[] delimiter) {
    int count = 0;
    for (int at = next(bytes, start, end, delimiter);
        at >= 0;
        at = next(bytes, at + delimiter.length, end, delimiter)) {
      count++;
    }
    return count;
  }

  static Kernel trim(boolean atStart, boolean atEnd) {
    Vector space = new Vector(DataType.VARCHAR);
    space.setConstant(Values.single(DataType.VARCHAR, " "), 1);
    return (arguments, out) -> {
      out.borrowBytes(arguments[0].flat().bytes());
      each(
          arguments[0],
          arguments.length > 1 ? arguments[1] : space,
          out,
          (bytes, start, end, unwanted, row) -> {
            int from = start;
            int to = end;
            while (atStart
                && from < to
                && holds(unwanted, bytes, from, Utf8.skip(bytes, from, to, 1))) {
              from = Utf8.skip(bytes, from, to, 1);
            }
            while (atEnd
                && from < to
                && holds(unwanted, bytes, lastCharacter(bytes, from, to), to)) {
              to = lastCharacter(bytes, from, to);
            }
            out.starts()[row] = from;
            out.lengths()[row] = to - from;
          });
    };
  }

  private static int lastCharacter(byte[] bytes, int from, int to) {
    int at = to - 1;
    while (at > from && Utf8.isContinuation(bytes[at])) {
      at--;
    }
    return at;
  }

  /** Whether the character between two offsets is among some. */
  private static boolean holds(byte[] some, byte[] bytes, int from, int to) {
    for (int at = 0; at <= some.length - (to - from); at++) {
      if (some[at] == bytes[from] && Arrays.equals(some, at, at + to - from, bytes, from, to)) {
        return true;
      }
    }
    return false;
  }
}

package dev.anabranch.storage.arrow.array;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * Copies a vector into an Arrow array, of one of two types. The <em>plain</em> type follows from
 * the SQL type alone, and is what applications get. The <em>compact</em> type is what the cache
 * holds. It differs in three ways: a dictionary stays one; an integer, a time or a decimal's
 * unscaled value takes the narrowest Arrow integer that holds the column; and an interval is the
 * struct that a table stores.
 */
public final class ArrayEncoder {
  private static final int WIDE = 2 * Long.SIZE;

  private final boolean compact;

  /** Freed if the array cannot be finished. */
  private final List<ArrowBuf> allocated = new ArrayList<>();

  private ArrayEncoder(boolean compact) {
    this.compact = compact;
  }

  /** The first {@code count} rows. */
  public static ArrowArray plain(Vector column, int count) {
    return new ArrayEncoder(false).whole(column, count);
  }

  public static ArrowArray compact(Vector column) {
    return new ArrayEncoder(true).whole(column, column.size());
  }

  /** Whether a compact array happens to have the plain type. */
  public static boolean isPlain(ArrowArray array, DataType type) {
    if (array.dictionary() != null || type.kind() == TypeKind.INTERVAL) {
      return false;
    }
    List<ArrowArray> parts = partsOf(array, type);
    return (type.layout() != Layout.LONG || array.bits() == type.kind().bits())
        && IntStream.range(0, parts.size()).allMatch(i -> isPlain(parts.get(i), type.child(i)));
  }

  /** An array for each of the type's fields. Arrow wraps a map's two in a struct. */
  public static List<ArrowArray> partsOf(ArrowArray array, DataType type) {
    return type.kind() == TypeKind.MAP ? array.children().get(0).children() : array.children();
  }

  /** The bytes of each value of a fixed-size binary type; 0 for any other type. */
  public static int fixedWidth(DataType type) {
    return type.kind() == TypeKind.BINARY
        ? type.precision()
        : type.kind() == TypeKind.UUID ? 2 * Long.BYTES : 0;
  }

  private ArrowArray whole(Vector column, int count) {
    try {
      return compact && column.encoding() == Vector.Encoding.DICTIONARY
          ? indices(column, count)
          : encode(column.flat(), count);
    } catch (RuntimeException | Error e) {
      allocated.forEach(ArrowBuf::close);
      throw e;
    }
  }

  private ArrowBuf keep(ArrowBuf buffer) {
    allocated.add(buffer);
    return buffer;
  }

  /** A null row is the index of a null in the dictionary, as Arrow allows. */
  private ArrowArray indices(Vector column, int count) {
    Vector values = column.values();
    int[] ids = column.ids();
    long[] indices = new long[count];
    for (int row = 0; row < count; row++) {
      indices[row] = ids[row];
    }
    int bits = narrowest(indices, count);
    List<ArrowBuf> buffers =
        List.of(ArrowMemory.allocate(0), keep(BufferWrites.integers(indices, count, bits)));
    return new ArrowArray(count, 0, bits, buffers, List.of(), encode(values, values.size()));
  }

  private ArrowArray encode(Vector flat, int count) {
    DataType type = flat.type();
    if (type.kind() == TypeKind.NULL) {
      return new ArrowArray(count, count, 0, List.of(), List.of(), null);
    }
    boolean[] nulls = flat.nulls();
    int nullCount = 0;
    for (int row = 0; nulls != null && row < count; row++) {
      nullCount += nulls[row] ? 1 : 0;
    }
    List<ArrowBuf> buffers = new ArrayList<>();
    List<ArrowArray> children = new ArrayList<>();
    buffers.add(
        nulls == null || nullCount == 0
            ? ArrowMemory.allocate(0)
            : keep(BufferWrites.bitmap(count, row -> !nulls[row])));
    int bits = 0;
    switch (type.layout()) {
      case LONG -> bits = addIntegers(flat, count, buffers);
      case DOUBLE -> {
        bits = type.kind().bits();
        buffers.add(keep(BufferWrites.floats(doublesOf(flat, count), count, bits)));
      }
      case BYTES -> addBytes(flat, count, buffers);
      case REPEATED -> addElements(flat, count, buffers, children);
      case STRUCT -> {
        if (type.kind() == TypeKind.INTERVAL && !compact) {
          buffers.add(keep(intervals(flat, count)));
        } else {
          for (int child = 0; child < flat.childCount(); child++) {
            children.add(encode(flat.child(child), count));
          }
        }
      }
    }
    return new ArrowArray(count, nullCount, bits, buffers, children, null);
  }

  /** Returns their width. */
  private int addIntegers(Vector flat, int count, List<ArrowBuf> buffers) {
    long[] values = zeroIfNull(flat.longs(), flat.nulls(), count);
    long[] highs = flat.highs();
    int bits = flat.type().kind().bits();
    if (compact && bits > 1 && highs == null) {
      bits = narrowest(values, count);
    }
    buffers.add(
        keep(
            switch (bits) {
              case 1 -> BufferWrites.bitmap(count, row -> values[row] != 0);
              case WIDE ->
                  BufferWrites.pairs(
                      values, highs == null ? null : zeroIfNull(highs, flat.nulls(), count), count);
              default -> BufferWrites.integers(values, count, bits);
            }));
    return bits;
  }

  private static int narrowest(long[] values, int count) {
    long magnitudes = 0;
    for (int row = 0; row < count; row++) {
      magnitudes |= values[row] ^ (values[row] >> 63);
    }
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(magnitudes);
    return bits <= 8 ? 8 : bits <= 16 ? 16 : bits <= 32 ? 32 : 64;
  }

  /** A null row holds what some other row left there, which must not reach a file. */
  private static long[] zeroIfNull(long[] values, boolean @Nullable [] nulls, int count) {
    if (nulls == null) {
      return values;
    }
    long[] clean = new long[count];
    for (int row = 0; row < count; row++) {
      clean[row] = nulls[row] ? 0 : values[row];
    }
    return clean;
  }

  private static double[] doublesOf(Vector flat, int count) {
    boolean[] nulls = flat.nulls();
    double[] values = flat.doubles();
    if (nulls == null) {
      return values;
    }
    double[] clean = new double[count];
    for (int row = 0; row < count; row++) {
      clean[row] = nulls[row] ? 0 : values[row];
    }
    return clean;
  }

  private static int[] lengthsOf(Vector flat, int count) {
    boolean[] nulls = flat.nulls();
    int[] lengths = flat.lengths();
    if (nulls == null) {
      return lengths;
    }
    int[] clean = new int[count];
    for (int row = 0; row < count; row++) {
      clean[row] = nulls[row] ? 0 : lengths[row];
    }
    return clean;
  }

  private static int sum(int[] lengths, int count) {
    long total = 0;
    for (int row = 0; row < count; row++) {
      total += lengths[row];
    }
    if (total > Integer.MAX_VALUE - Long.BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error("One column of an Arrow batch would exceed 2 GB.");
    }
    return (int) total;
  }

  private void addBytes(Vector flat, int count, List<ArrowBuf> buffers) {
    int width = fixedWidth(flat.type());
    int[] lengths = lengthsOf(flat, count);
    int total = sum(lengths, count);
    if (width == 0) {
      buffers.add(keep(BufferWrites.offsets(lengths, count)));
    }
    if (width == 0 || flat.nulls() == null) {
      buffers.add(keep(BufferWrites.slices(flat.bytes(), flat.starts(), lengths, count, total)));
      return;
    }
    ArrowBuf values = keep(ArrowMemory.allocate((long) count * width));
    values.setZero(0, values.capacity());
    for (int row = 0; row < count; row++) {
      values.setBytes((long) row * width, flat.bytes(), flat.starts()[row], lengths[row]);
    }
    buffers.add(values);
  }

  private void addElements(
      Vector flat, int count, List<ArrowBuf> buffers, List<ArrowArray> children) {
    int[] lengths = lengthsOf(flat, count);
    int[] starts = flat.starts();
    int[] elements = new int[sum(lengths, count)];
    boolean inOrder = true;
    for (int row = 0, taken = 0; row < count; row++) {
      inOrder &= lengths[row] == 0 || starts[row] == taken;
      for (int element = 0; element < lengths[row]; element++) {
        elements[taken++] = starts[row] + element;
      }
    }
    buffers.add(keep(BufferWrites.offsets(lengths, count)));
    List<ArrowArray> parts = new ArrayList<>();
    for (int child = 0; child < flat.childCount(); child++) {
      Vector part = flat.child(child);
      if (!inOrder) {
        part = new Vector(part.type());
        Vectors.gather(flat.child(child), elements, elements.length, part);
      }
      parts.add(encode(part, elements.length));
    }
    children.add(
        flat.type().kind() == TypeKind.MAP
            ? new ArrowArray(elements.length, 0, 0, List.of(ArrowMemory.allocate(0)), parts, null)
            : parts.get(0));
  }

  /** A duration, months, or months with days and nanoseconds, by the parts that the type has. */
  private static ArrowBuf intervals(Vector flat, int count) {
    boolean duration = flat.type().lacks(Interval.NO_MONTHS);
    boolean months = flat.type().lacks(Interval.NO_DAYS | Interval.NO_TIME);
    long[] lows = new long[count];
    long[] nanos = new long[count];
    try {
      for (int row = 0; row < count; row++) {
        Interval value = flat.isNull(row) ? Interval.ZERO : IntervalVectors.get(flat, row);
        if (duration) {
          lows[row] = value.elapsed();
        } else {
          lows[row] = (long) value.days() << Integer.SIZE | Integer.toUnsignedLong(value.months());
          nanos[row] = Math.multiplyExact(value.micros(), 1000);
        }
      }
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(
          e, "An interval is too long for Arrow. Cast it to VARCHAR.");
    }
    return duration || months
        ? BufferWrites.integers(lows, count, duration ? Long.SIZE : Integer.SIZE)
        : BufferWrites.pairs(lows, nanos, count);
  }
}

package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Booleans, integers, and floating-point numbers as their bits. */
record NumberValues(Type type, long[] words, int count) implements ColumnValues {
  static NumberValues of(LeafColumn column, Vector vector, int count) {
    Type type = column.physicalType();
    if (column.field().type().equals(Types.DateType.get())) {
      requireDays(column, vector.longs(), count);
    }
    if (type != Type.FLOAT && type != Type.DOUBLE) {
      return new NumberValues(type, vector.longs(), count);
    }
    double[] doubles = vector.doubles();
    long[] words = new long[count];
    for (int i = 0; i < count; i++) {
      words[i] = bits(type, doubles[i]);
    }
    return new NumberValues(type, words, count);
  }

  /** A file holds a date in 32 bits, and would turn a wider one into another. */
  private static void requireDays(LeafColumn column, long[] days, int count) {
    for (int i = 0; i < count; i++) {
      if (days[i] != (int) days[i]) {
        throw SqlState.DATETIME_OVERFLOW.error(
            "A date for '%s' is out of range.", column.field().name());
      }
    }
  }

  @Override
  public ColumnValues pick(int[] rows, int picked) {
    long[] chosen = new long[picked];
    for (int i = 0; i < picked; i++) {
      chosen[i] = words[rows[i]];
    }
    return new NumberValues(type, chosen, picked);
  }

  @Override
  public int number(DistinctValues distinct, int limit) {
    return type == Type.BOOLEAN ? DistinctValues.TOO_MANY : distinct.ofLongs(words, count, limit);
  }

  @Override
  public long plainBytes() {
    return (long) count * width();
  }

  @Override
  public void writePlain(int from, int to, ByteSink out) {
    int length = to - from;
    int start = out.extend(type == Type.BOOLEAN ? (length + 7) / 8 : (long) length * width());
    byte[] bytes = out.array();
    if (type == Type.BOOLEAN) {
      Arrays.fill(bytes, start, out.size(), (byte) 0);
      for (int i = 0; i < length; i++) {
        bytes[start + i / 8] |= (byte) (words[from + i] << (i % 8));
      }
    } else if (width() == Integer.BYTES) {
      for (int i = 0; i < length; i++) {
        ByteSink.INTS.set(bytes, start + i * Integer.BYTES, (int) words[from + i]);
      }
    } else {
      LeafColumn.read(bytes).position(start).asLongBuffer().put(words, from, length);
    }
  }

  @Override
  public ValueSummary.@Nullable Bounds bounds(int from, int to, int @Nullable [] ids) {
    if (isFloatingPoint()) {
      return floatingPointBounds(from, to);
    }
    long min = words[from];
    long max = min;
    for (int i = from; i < to; i++) {
      min = Math.min(min, words[i]);
      max = Math.max(max, words[i]);
    }
    return new ValueSummary.Bounds(plain(min), plain(max), true);
  }

  private ValueSummary.@Nullable Bounds floatingPointBounds(int from, int to) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      double value = real(i);
      if (!Double.isNaN(value)) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    return min > max
        ? null
        : new ValueSummary.Bounds(plain(bits(type, min)), plain(bits(type, max)), true);
  }

  @Override
  public int countNans(int from, int to) {
    int nans = 0;
    if (isFloatingPoint()) {
      for (int i = from; i < to; i++) {
        nans += Double.isNaN(real(i)) ? 1 : 0;
      }
    }
    return nans;
  }

  private boolean isFloatingPoint() {
    return type == Type.FLOAT || type == Type.DOUBLE;
  }

  private double real(int i) {
    return type == Type.FLOAT
        ? Float.intBitsToFloat((int) words[i])
        : Double.longBitsToDouble(words[i]);
  }

  private static long bits(Type type, double value) {
    return type == Type.FLOAT
        ? Float.floatToIntBits((float) value)
        : Double.doubleToLongBits(value);
  }

  private byte[] plain(long word) {
    byte[] bytes = new byte[Long.BYTES];
    ByteSink.LONGS.set(bytes, 0, word);
    return Arrays.copyOf(bytes, width());
  }

  private int width() {
    return switch (type) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      default -> throw SqlState.unexpected(type);
    };
  }
}

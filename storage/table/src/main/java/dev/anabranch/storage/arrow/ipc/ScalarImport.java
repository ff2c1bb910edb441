package dev.anabranch.storage.arrow.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Objects;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Converts the values of an Arrow array that has no children, exactly or not at all. A row of -1 is
 * null, and is skipped.
 */
record ScalarImport(ImportedArray array, int[] rows, Vector out, String column, String source) {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;
  private static final long MILLIS_PER_DAY = Micros.PER_DAY / 1000;

  private interface RowAction {
    void convert(int row, int target);
  }

  private void each(RowAction action) {
    for (int i = 0, count = out.size(); i < count; i++) {
      if (rows[i] >= 0) {
        action.convert(rows[i], i);
      }
    }
  }

  void convert() {
    ArrowType type = ImportedTypes.storage(array.field());
    long[] longs = out.longs();
    switch (type.getTypeID()) {
      case Bool -> each((row, i) -> longs[i] = array.bit(1, row) ? 1 : 0);
      case Int -> integers((ArrowType.Int) type);
      case FloatingPoint -> floats((ArrowType.FloatingPoint) type);
      case Decimal -> decimals((ArrowType.Decimal) type);
      case Utf8, Binary -> slices(Integer.BYTES);
      case LargeUtf8, LargeBinary -> slices(Long.BYTES);
      case Utf8View, BinaryView -> each(this::view);
      case FixedSizeBinary -> {
        int width = ((ArrowType.FixedSizeBinary) type).getByteWidth();
        each((row, i) -> copy(array.buffers().get(1), Math.multiplyExact(row, width), width, i));
      }
      case Date -> each((row, i) -> longs[i] = day(row, ((ArrowType.Date) type).getUnit()));
      case Time -> each((row, i) -> longs[i] = time(row, (ArrowType.Time) type));
      case Timestamp -> {
        TimeUnit unit = ((ArrowType.Timestamp) type).getUnit();
        each((row, i) -> longs[i] = micros(array.integer(1, row, Long.BYTES), unit));
      }
      case Duration, Interval -> each((row, i) -> IntervalVectors.set(out, i, interval(row, type)));
      default -> throw SqlState.unexpected(type);
    }
    if (out.type().kind() == TypeKind.VARCHAR) {
      requireUtf8();
    }
  }

  private void integers(ArrowType.Int type) {
    long[] longs = out.longs();
    if (out.type().kind() == TypeKind.DECIMAL) {
      each((row, i) -> out.setDecimal(i, 0, array.integer(row, type)));
    } else {
      each((row, i) -> longs[i] = array.integer(row, type));
    }
  }

  private void floats(ArrowType.FloatingPoint type) {
    double[] doubles = out.doubles();
    switch (type.getPrecision()) {
      case HALF ->
          each(
              (row, i) -> doubles[i] = Float16.toFloat((short) array.integer(1, row, Short.BYTES)));
      case SINGLE ->
          each(
              (row, i) ->
                  doubles[i] = Float.intBitsToFloat((int) array.integer(1, row, Float.BYTES)));
      case DOUBLE ->
          each(
              (row, i) ->
                  doubles[i] = Double.longBitsToDouble(array.integer(1, row, Double.BYTES)));
    }
  }

  private void decimals(ArrowType.Decimal type) {
    int width = type.getBitWidth() / Byte.SIZE;
    int word = Math.min(width, Long.BYTES);
    int words = width / word;
    BigInteger bound = BigInteger.TEN.pow(type.getPrecision());
    long smallBound = bound.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    BigInteger factor = BigInteger.TEN.pow(Math.max(0, -type.getScale()));
    each(
        (row, i) -> {
          int first = Math.multiplyExact(row, words);
          long low = array.integer(1, first, word);
          boolean small = type.getScale() >= 0 && low < smallBound && low > -smallBound;
          for (int higher = 1; higher < words; higher++) {
            small &= array.integer(1, first + higher, word) == low >> 63;
          }
          if (small) {
            out.setDecimal(i, low >> 63, low);
            return;
          }
          ByteBuffer bigEndian = ByteBuffer.allocate(words * Long.BYTES);
          for (int part = words - 1; part >= 0; part--) {
            bigEndian.putLong(array.integer(1, first + part, word));
          }
          BigInteger value = new BigInteger(bigEndian.array());
          if (value.abs().compareTo(bound) >= 0) {
            throw SqlState.OVERFLOW.error(
                "The column %s of %s has a value with more than the %d digits of its type.",
                column, source, type.getPrecision());
          }
          value = value.multiply(factor);
          out.setDecimal(i, value.shiftRight(Long.SIZE).longValue(), value.longValue());
        });
  }

  private void slices(int offsetWidth) {
    ByteBuffer data = array.buffers().get(2);
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    out.borrowBytes(data.array());
    each(
        (row, i) -> {
          int start = array.position(1, row, offsetWidth);
          int end = array.position(1, row + 1, offsetWidth);
          starts[i] = data.arrayOffset() + Objects.checkFromToIndex(start, end, data.limit());
          lengths[i] = end - start;
        });
  }

  /** A length, and then the value itself, or its prefix, its buffer and its offset. */
  private void view(int row, int target) {
    ByteBuffer views = array.buffers().get(1);
    int at = Math.multiplyExact(row, VIEW_BYTES);
    int length = views.getInt(at);
    if (length <= MAX_INLINE_BYTES) {
      copy(views, at + Integer.BYTES, length, target);
    } else {
      int buffer = Objects.checkIndex(views.getInt(at + 8), array.buffers().size() - 2);
      copy(array.buffers().get(2 + buffer), views.getInt(at + 12), length, target);
    }
  }

  private void copy(ByteBuffer from, int start, int length, int target) {
    Objects.checkFromIndexSize(start, length, from.limit());
    out.setBytes(target, from.array(), from.arrayOffset() + start, length);
  }

  private void requireUtf8() {
    CharsetDecoder decoder = UTF_8.newDecoder();
    byte[] bytes = out.bytes();
    each(
        (row, i) -> {
          int start = out.starts()[i];
          int end = start + out.lengths()[i];
          int signs = 0;
          for (int at = start; at < end; at++) {
            signs |= bytes[at];
          }
          try {
            if (signs < 0) {
              decoder.decode(ByteBuffer.wrap(bytes, start, end - start));
            }
          } catch (CharacterCodingException e) {
            throw SqlState.INVALID_ENCODING.error(
                e, "The column %s of %s has text that is not UTF-8.", column, source);
          }
        });
  }

  private long day(int row, DateUnit unit) {
    long value = array.integer(1, row, unit == DateUnit.DAY ? Integer.BYTES : Long.BYTES);
    if (unit != DateUnit.DAY && value % MILLIS_PER_DAY != 0) {
      throw SqlState.DATETIME_OVERFLOW.error(
          "The column %s of %s has a date with a time of day. Make it a timestamp.",
          column, source);
    }
    long day = unit == DateUnit.DAY ? value : value / MILLIS_PER_DAY;
    if (Math.abs(day) > Integer.MAX_VALUE) {
      throw outOfRange(value);
    }
    return day;
  }

  private long time(int row, ArrowType.Time type) {
    long value = array.integer(1, row, type.getBitWidth() / Byte.SIZE);
    long micros = micros(value, type.getUnit());
    if (micros < 0 || micros >= Micros.PER_DAY) {
      throw outOfRange(value);
    }
    return micros;
  }

  private Interval interval(int row, ArrowType type) {
    if (type instanceof ArrowType.Duration duration) {
      return Interval.ofMicros(micros(array.integer(1, row, Long.BYTES), duration.getUnit()));
    }
    return switch (((ArrowType.Interval) type).getUnit()) {
      case YEAR_MONTH -> new Interval(array.position(1, row, Integer.BYTES), 0, 0);
      case DAY_TIME -> {
        long both = array.integer(1, row, Long.BYTES);
        yield new Interval(0, (int) both, (both >> Integer.SIZE) * 1000);
      }
      case MONTH_DAY_NANO -> {
        int first = Math.multiplyExact(row, 2);
        long both = array.integer(1, first, Long.BYTES);
        long micros = micros(array.integer(1, first + 1, Long.BYTES), TimeUnit.NANOSECOND);
        yield new Interval((int) both, (int) (both >> Integer.SIZE), micros);
      }
    };
  }

  private long micros(long value, TimeUnit unit) {
    if (unit == TimeUnit.NANOSECOND) {
      if (value % 1000 != 0) {
        throw SqlState.DATETIME_OVERFLOW.error(
            "The column %s of %s has a value with nanoseconds, %d, and SQL holds microseconds. Round the column before it is written.",
            column, source, value);
      }
      return value / 1000;
    }
    long factor =
        unit == TimeUnit.SECOND ? Micros.PER_SECOND : unit == TimeUnit.MILLISECOND ? 1000 : 1;
    long micros = value * factor;
    if (Math.multiplyHigh(value, factor) != micros >> 63 || micros == Long.MIN_VALUE) {
      throw outOfRange(value);
    }
    return micros;
  }

  private AnabranchException outOfRange(long value) {
    return SqlState.DATETIME_OVERFLOW.error(
        "The column %s of %s has the value %d, which is out of the range of %s.",
        column, source, value, out.type());
  }
}

package dev.anabranch.storage.scan.prune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Converts literals, Iceberg's bounds and Parquet's statistics to <i>keys</i> that can be compared:
 * a {@code Long}, {@code Double}, {@code BigDecimal} or {@code byte[]}. Widening a type does not
 * change its keys.
 */
public final class BoundValues {
  private BoundValues() {}

  /** In SQL's order. */
  public static int compare(Object left, Object right) {
    if (left instanceof Long number) {
      return number.compareTo((Long) right);
    } else if (left instanceof Double number) {
      return Ordering.compare(number, (Double) right);
    } else if (left instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) right);
    }
    return Arrays.compareUnsigned((byte[]) left, (byte[]) right);
  }

  static Object ofJava(DataType type, Object value) {
    return ofVector(Values.single(type, value));
  }

  /** The key of the vector's first row. */
  static Object ofVector(Vector flat) {
    return ofVector(flat, 0);
  }

  public static Object ofVector(Vector flat, int row) {
    return switch (flat.type().layout()) {
      case LONG ->
          flat.type().kind() == TypeKind.DECIMAL
              ? Values.getDecimal(flat, row)
              : (Object) flat.longs()[row];
      case DOUBLE -> flat.doubles()[row];
      case BYTES -> Values.getBytes(flat, row);
      default -> throw SqlState.unexpected(flat.type().layout());
    };
  }

  /** The key of a partition value or a default, given in Iceberg's classes. */
  public static Object ofIceberg(Object value) {
    if (value instanceof Integer number) {
      return number.longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    } else if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof CharSequence text) {
      return text.toString().getBytes(UTF_8);
    } else if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    }
    return value instanceof UUID id ? UUIDUtil.convert(id) : value;
  }

  /**
   * The key of a manifest's bound, which may predate a widening of its column. Null if unusable.
   */
  static @Nullable Object ofBound(DataType type, @Nullable ByteBuffer bound) {
    if (bound == null) {
      return null;
    }
    byte[] bytes = ByteBuffers.toByteArray(bound);
    ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    boolean narrow = bytes.length == Integer.BYTES;
    boolean sized = narrow || bytes.length == Long.BYTES;
    return switch (type.kind().family()) {
      case BOOLEAN -> bytes.length == 1 ? (Object) (bytes[0] == 0 ? 0L : 1L) : null;
      case INTEGER, DATETIME -> {
        // A timestamp's narrow bound is from when the column was a date.
        long unit = type.kind().hasDate() && type.kind() != TypeKind.DATE ? Micros.PER_DAY : 1;
        yield sized ? (Object) (narrow ? number.getInt() * unit : number.getLong()) : null;
      }
      case FLOATING_POINT ->
          sized ? (Object) (narrow ? number.getFloat() : number.getDouble()) : null;
      case DECIMAL -> bytes.length > 0 ? new BigDecimal(new BigInteger(bytes), type.scale()) : null;
      case TEXT, BINARY -> bytes;
      // Iceberg's Java library has ordered UUIDs as signed numbers, against its specification.
      case UUID -> null;
      case NULL, INTERVAL, NESTED -> null;
    };
  }

  static Object toIceberg(DataType type, Object key) {
    return switch (type.kind().family()) {
      case INTEGER, DATETIME ->
          type.kind().bits() <= Integer.SIZE ? (Object) ((Long) key).intValue() : key;
      case TEXT -> new String((byte[]) key, UTF_8);
      case BINARY -> ByteBuffer.wrap((byte[]) key);
      case UUID -> UUIDUtil.convert((byte[]) key);
      case NULL, BOOLEAN, FLOATING_POINT, DECIMAL, INTERVAL, NESTED -> key;
    };
  }

  public static @Nullable Object toJava(DataType type, @Nullable Object key) {
    if (key == null || key instanceof BigDecimal) {
      return key;
    }
    Vector vector = new Vector(type);
    vector.reset(1);
    if (key instanceof Long number) {
      vector.longs()[0] = number;
    } else if (key instanceof Double number) {
      vector.doubles()[0] = number;
    } else {
      vector.setBytes(0, (byte[]) key, 0, ((byte[]) key).length);
    }
    return Values.get(vector, 0);
  }

  /** The value of a field in the rows that lack it. */
  public static @Nullable Object initialDefault(NestedField field, DataType type) {
    Object value = type.kind().isNested() ? null : field.initialDefault();
    return value == null ? null : toJava(type, ofIceberg(value));
  }

  /** The field, with this value in the rows that lack it. Its type is not nested. */
  public static NestedField withInitialDefault(NestedField field, DataType type, Object value) {
    Object stored = value instanceof Boolean ? value : toIceberg(type, ofJava(type, value));
    return NestedField.from(field).withInitialDefault(Expressions.lit(stored)).build();
  }
}

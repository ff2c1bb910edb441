package dev.anabranch.storage.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Single values as Java objects, in the classes that {@link TypeKind} lists. This is the slow way,
 * for literals, parameters and results. It converts nothing: a value must already fit its type.
 */
public final class Values {
  private Values() {}

  /** A flat vector of one row, such as a constant is made of. */
  public static Vector single(DataType type, @Nullable Object value) {
    Vector vector = new Vector(type);
    vector.reset(1);
    set(vector, 0, value);
    return vector;
  }

  /** Reads a row of a vector in any encoding. */
  public static @Nullable Object get(Vector vector, int row) {
    return switch (vector.encoding()) {
      case CONSTANT -> get(vector.values(), 0);
      case DICTIONARY -> get(vector.values(), vector.ids()[row]);
      case FLAT -> vector.isNull(row) ? null : getFlat(vector, row);
    };
  }

  private static @Nullable Object getFlat(Vector vector, int row) {
    return switch (vector.type().kind()) {
      case NULL -> null;
      case BOOLEAN -> vector.longs()[row] != 0;
      case INT -> (int) vector.longs()[row];
      case BIGINT -> vector.longs()[row];
      case REAL -> (float) vector.doubles()[row];
      case DOUBLE -> vector.doubles()[row];
      case DECIMAL -> getDecimal(vector, row);
      case VARCHAR -> getString(vector, row);
      case VARBINARY, BINARY -> getBytes(vector, row);
      case UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(getBytes(vector, row));
        yield new UUID(bytes.getLong(), bytes.getLong());
      }
      case DATE -> LocalDate.ofEpochDay(vector.longs()[row]);
      case TIME -> Micros.toTime(vector.longs()[row]);
      case TIMESTAMP -> Micros.toDateTime(vector.longs()[row]);
      case TIMESTAMPTZ -> Micros.toInstant(vector.longs()[row]);
      case INTERVAL -> IntervalVectors.get(vector, row);
      case STRUCT -> {
        List<@Nullable Object> fields = new ArrayList<>();
        for (int child = 0; child < vector.childCount(); child++) {
          fields.add(get(vector.child(child), row));
        }
        yield fields;
      }
      case LIST -> getElements(vector, 0, row);
      case MAP -> {
        List<@Nullable Object> keys = getElements(vector, 0, row);
        List<@Nullable Object> values = getElements(vector, 1, row);
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
          map.put(keys.get(i), values.get(i));
        }
        yield map;
      }
    };
  }

  public static BigDecimal getDecimal(Vector flat, int row) {
    long low = flat.longs()[row];
    long[] highs = flat.highs();
    if (highs == null || highs[row] == low >> 63) {
      return BigDecimal.valueOf(low, flat.type().scale());
    }
    byte[] words = ByteBuffer.allocate(16).putLong(highs[row]).putLong(low).array();
    return new BigDecimal(new BigInteger(words), flat.type().scale());
  }

  public static String getString(Vector flat, int row) {
    return new String(flat.bytes(), flat.starts()[row], flat.lengths()[row], UTF_8);
  }

  public static byte[] getBytes(Vector flat, int row) {
    int start = flat.starts()[row];
    return Arrays.copyOfRange(flat.bytes(), start, start + flat.lengths()[row]);
  }

  private static List<@Nullable Object> getElements(Vector flat, int child, int row) {
    List<@Nullable Object> elements = new ArrayList<>(flat.lengths()[row]);
    for (int i = 0; i < flat.lengths()[row]; i++) {
      elements.add(get(flat.child(child), flat.starts()[row] + i));
    }
    return elements;
  }

  /** Sets an unset row of a flat vector. */
  public static void set(Vector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
      return;
    }
    switch (vector.type().kind()) {
      case NULL -> vector.setNull(row);
      case BOOLEAN -> vector.longs()[row] = (Boolean) value ? 1 : 0;
      case INT, BIGINT -> vector.longs()[row] = ((Number) value).longValue();
      case REAL -> vector.doubles()[row] = ((Number) value).floatValue();
      case DOUBLE -> vector.doubles()[row] = ((Number) value).doubleValue();
      case DECIMAL -> {
        BigInteger unscaled = ((BigDecimal) value).setScale(vector.type().scale()).unscaledValue();
        vector.setDecimal(row, unscaled.shiftRight(64).longValueExact(), unscaled.longValue());
      }
      case VARCHAR -> setBytes(vector, row, ((String) value).getBytes(UTF_8));
      case VARBINARY, BINARY -> setBytes(vector, row, (byte[]) value);
      case UUID -> {
        UUID id = (UUID) value;
        ByteBuffer bytes = ByteBuffer.allocate(16);
        bytes.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        setBytes(vector, row, bytes.array());
      }
      case DATE -> vector.longs()[row] = ((LocalDate) value).toEpochDay();
      case TIME -> vector.longs()[row] = Micros.of((LocalTime) value);
      case TIMESTAMP -> vector.longs()[row] = Micros.of((LocalDateTime) value);
      case TIMESTAMPTZ -> vector.longs()[row] = Micros.of((Instant) value);
      case INTERVAL -> IntervalVectors.set(vector, row, (Interval) value);
      case STRUCT -> {
        for (int child = 0; child < vector.childCount(); child++) {
          set(vector.child(child), row, ((List<?>) value).get(child));
        }
      }
      case LIST -> setElements(vector, 0, row, (List<?>) value);
      case MAP -> {
        setElements(vector, 0, row, ((Map<?, ?>) value).keySet());
        setElements(vector, 1, row, ((Map<?, ?>) value).values());
      }
    }
  }

  /** Adds a row to the end of a flat vector. */
  public static void add(Vector vector, @Nullable Object value) {
    vector.resize(vector.size() + 1);
    set(vector, vector.size() - 1, value);
  }

  private static void setBytes(Vector vector, int row, byte[] value) {
    vector.setBytes(row, value, 0, value.length);
  }

  private static void setElements(Vector vector, int child, int row, Collection<?> elements) {
    vector.starts()[row] = vector.child(child).size();
    vector.lengths()[row] = elements.size();
    for (Object element : elements) {
      add(vector.child(child), element);
    }
  }
}

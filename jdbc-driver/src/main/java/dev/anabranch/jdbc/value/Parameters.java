package dev.anabranch.jdbc.value;

import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.StructValue;
import dev.anabranch.storage.type.TypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts a caller's parameter values to the Java classes of SQL types. The session then casts
 * them to the types that the statement needs.
 */
public final class Parameters {
  /**
   * A {@code Timestamp}, or a nested value that holds one. It can mean an instant or a local time,
   * so its value is chosen once the parameter's type is known.
   */
  public record Moment(Function<DataType, Object> choice) {
    public Object as(DataType type) {
      return choice.apply(type);
    }
  }

  private Parameters() {}

  /** A defensive copy of the value in its SQL type's class, or a {@link Moment}. */
  public static @Nullable Object of(@Nullable Object value, @Nullable Calendar zone)
      throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Double
        || value instanceof BigDecimal
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof LocalTime
        || value instanceof UUID) {
      return value;
    } else if (value instanceof Temporal && EndlessTimes.toSql(value) != null) {
      return EndlessTimes.toSql(value);
    } else if (value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof Instant) {
      return value;
    } else if (value instanceof Duration duration) {
      return Interval.ofMicros(Micros.of(duration));
    } else if (value instanceof Short || value instanceof Byte) {
      return ((Number) value).intValue();
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Character || value instanceof CharSequence) {
      return value.toString();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof java.util.Date time) {
      return legacy(time, zone);
    } else if (value instanceof Calendar calendar) {
      return legacy(calendar.getTime(), calendar);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof OffsetTime time) {
      return ZonedTimes.text(time);
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    } else if (value instanceof Period period
        && period.toTotalMonths() == (int) period.toTotalMonths()) {
      Period whole = period.normalized();
      return new Interval((int) whole.toTotalMonths(), (int) whole.get(ChronoUnit.DAYS), 0);
    } else if (value instanceof Blob blob) {
      return bytes(blob.getBinaryStream(), Long.MAX_VALUE);
    } else if (value instanceof Clob clob) {
      return text(clob.getCharacterStream(), Long.MAX_VALUE);
    } else if (value instanceof InputStream stream) {
      return bytes(stream, Long.MAX_VALUE);
    } else if (value instanceof Reader reader) {
      return text(reader, Long.MAX_VALUE);
    }
    return nested(value);
  }

  private static Object legacy(java.util.Date time, @Nullable Calendar zone) {
    LocalDateTime wallClock = LegacyTimes.wallClock(time, zone);
    if (time instanceof Date) {
      return wallClock.toLocalDate();
    }
    if (time instanceof Time) {
      return wallClock.toLocalTime();
    }
    Instant instant = time.toInstant();
    return new Moment(type -> type.kind() == TypeKind.TIMESTAMPTZ ? instant : wallClock);
  }

  private static Object nested(Object value) throws SQLException {
    if (value instanceof Array array) {
      return nested(array.getArray());
    } else if (value instanceof Struct struct) {
      return assemble(struct.getAttributes(), StructValue::new);
    } else if (value instanceof Collection<?> elements) {
      return nested(elements.toArray());
    } else if (value.getClass().isArray()) {
      return assemble(value, elements -> elements);
    } else if (value instanceof Map<?, ?> map) {
      return assemble(
          map.entrySet().stream()
              .flatMap(pair -> Stream.of(pair.getKey(), pair.getValue()))
              .toArray(),
          Parameters::pairUp);
    }
    throw SqlErrors.of(
        SqlState.TYPE_MISMATCH,
        "No SQL type holds this %s. Pass a string, a number, a java.time value, a list or a map.",
        value.getClass().getName());
  }

  private static Object assemble(Object array, Function<List<@Nullable Object>, Object> whole)
      throws SQLException {
    List<@Nullable Object> parts = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      parts.add(of(java.lang.reflect.Array.get(array, i), null));
    }
    return parts.stream().anyMatch(Moment.class::isInstance)
        ? new Moment(type -> whole.apply(decide(parts, type)))
        : whole.apply(parts);
  }

  /**
   * Resolves each {@link Moment} by its part's type. The type's fields are cycled: a list has one,
   * and a map alternates two.
   */
  private static List<@Nullable Object> decide(List<@Nullable Object> parts, DataType type) {
    List<@Nullable Object> decided = new ArrayList<>(parts);
    int fields = type.fields().size();
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Moment moment) {
        decided.set(i, moment.as(fields == 0 ? DataType.NULL : type.child(i % fields)));
      }
    }
    return decided;
  }

  private static Object pairUp(List<@Nullable Object> keysAndValues) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      entries.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }
    return entries;
  }

  public static byte @Nullable [] bytes(@Nullable InputStream stream, long length)
      throws SQLException {
    SqlErrors.checkNotNegative(length, "length");
    try {
      return stream == null ? null : stream.readNBytes((int) Math.min(length, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
    SqlErrors.checkNotNegative(length, "length");
    if (reader == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] chunk = new char[4096];
    try {
      while (text.length() < length) {
        int read = reader.read(chunk, 0, (int) Math.min(chunk.length, length - text.length()));
        if (read < 0) {
          break;
        }
        text.append(chunk, 0, read);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return text.toString();
  }

  private static SQLException unreadable(IOException cause) {
    return new SQLException(
        "A parameter's stream could not be read: " + cause, SqlState.IO_ERROR.code(), cause);
  }
}

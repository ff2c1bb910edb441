package dev.anabranch.jdbc.value;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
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
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what a caller passes into the Java values of SQL types. The session casts them further. */
public final class Parameters {
  /** A {@code Timestamp} is both of these. The type of its parameter decides which counts. */
  public record Moment(Instant instant, LocalDateTime wallClock) {
    public Object as(DataType type) {
      return type.kind() == TypeKind.TIMESTAMPTZ ? instant : wallClock;
    }
  }

  private Parameters() {}

  /** A value that the caller's later changes cannot reach, or a {@link Moment}. */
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
        || value instanceof LocalDate
        || value instanceof LocalTime
        || value instanceof LocalDateTime
        || value instanceof Instant
        || value instanceof UUID
        || value instanceof Duration) {
      return value;
    } else if (value instanceof Short || value instanceof Byte) {
      return ((Number) value).intValue();
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Character || value instanceof CharSequence) {
      return value.toString();
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof java.util.Date time) {
      return legacy(time, zone);
    } else if (value instanceof Calendar calendar) {
      return legacy(calendar.getTime(), calendar);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    } else if (value instanceof Period period && period.equals(period.withDays(0))) {
      return period;
    } else if (value instanceof Blob blob) {
      return bytes(blob.getBinaryStream(), Long.MAX_VALUE);
    } else if (value instanceof Clob clob) {
      return text(clob.getCharacterStream(), Long.MAX_VALUE);
    }
    return nested(value);
  }

  private static Object legacy(java.util.Date time, @Nullable Calendar zone) {
    LocalDateTime wallClock = LegacyTimes.wallClock(time, zone);
    if (time instanceof Date) {
      return wallClock.toLocalDate();
    }
    return time instanceof Time ? wallClock.toLocalTime() : new Moment(time.toInstant(), wallClock);
  }

  private static Object nested(Object value) throws SQLException {
    if (value instanceof Array array) {
      return nested(array.getArray());
    } else if (value instanceof Struct struct) {
      return new StructValue((List<?>) nested(struct.getAttributes()));
    } else if (value instanceof Collection<?> elements) {
      return nested(elements.toArray());
    } else if (value.getClass().isArray()) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
        elements.add(element(java.lang.reflect.Array.get(value, i)));
      }
      return elements;
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(element(entry.getKey()), element(entry.getValue()));
      }
      return entries;
    }
    throw SqlErrors.of(
        SqlState.TYPE_MISMATCH,
        "No SQL type holds this %s. Pass a string, a number, a java.time value, a list or a map.",
        value.getClass().getName());
  }

  private static @Nullable Object element(@Nullable Object value) throws SQLException {
    Object element = of(value, null);
    return element instanceof Moment moment ? moment.wallClock() : element;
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

package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.value.EndlessTimes;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;

/** The classes that {@code getObject(column, Class)} can return. */
final class ObjectConversions {
  /** A value that is not null. */
  record Cell(ResultSet result, int column, Accessor accessor, Vector vector, int row) {
    LocalDateTime dateTime() throws SQLException {
      return accessor.getDateTime(vector, row);
    }

    ZonedDateTime zoned() throws SQLException {
      return accessor.getInstant(vector, row).atZone(accessor.zone);
    }
  }

  private interface Conversion {
    Object of(Cell cell) throws SQLException;
  }

  private interface ByIndex {
    Object get(ResultSet result, int column) throws SQLException;
  }

  private static final Map<Class<?>, Conversion> BY_CLASS =
      Map.ofEntries(
          getter(String.class, ResultSet::getString),
          getter(Boolean.class, ResultSet::getBoolean),
          getter(Byte.class, ResultSet::getByte),
          getter(Short.class, ResultSet::getShort),
          getter(Integer.class, ResultSet::getInt),
          getter(Long.class, ResultSet::getLong),
          getter(Float.class, ResultSet::getFloat),
          getter(Double.class, ResultSet::getDouble),
          getter(BigDecimal.class, ResultSet::getBigDecimal),
          getter(BigInteger.class, (result, column) -> result.getBigDecimal(column).toBigInteger()),
          getter(byte[].class, ResultSet::getBytes),
          getter(Blob.class, ResultSet::getBlob),
          getter(Clob.class, ResultSet::getClob),
          getter(NClob.class, ResultSet::getNClob),
          getter(Date.class, ResultSet::getDate),
          getter(Time.class, ResultSet::getTime),
          getter(Timestamp.class, ResultSet::getTimestamp),
          getter(
              java.util.Date.class,
              (result, column) -> new java.util.Date(result.getTimestamp(column).getTime())),
          to(Calendar.class, cell -> GregorianCalendar.from(cell.zoned())),
          to(LocalDate.class, cell -> cell.dateTime().toLocalDate()),
          to(LocalTime.class, cell -> cell.accessor().getTime(cell.vector(), cell.row())),
          to(LocalDateTime.class, Cell::dateTime),
          to(Instant.class, cell -> cell.zoned().toInstant()),
          to(OffsetDateTime.class, cell -> cell.zoned().toOffsetDateTime()),
          to(ZonedDateTime.class, Cell::zoned));

  private ObjectConversions() {}

  private static Map.Entry<Class<?>, Conversion> to(Class<?> type, Conversion conversion) {
    return Map.entry(type, conversion);
  }

  private static Map.Entry<Class<?>, Conversion> getter(Class<?> type, ByIndex getter) {
    return to(type, cell -> getter.get(cell.result(), cell.column()));
  }

  static Object convert(Cell cell, Class<?> type) throws SQLException {
    Object endless = EndlessTimes.toJava(cell.vector(), cell.row(), type);
    if (endless != null) {
      return endless;
    } else if (cell.accessor() instanceof IntervalAccessor interval
        && (type == Duration.class || type == Period.class)) {
      return interval.get(cell.vector(), cell.row(), type);
    }
    Conversion conversion = BY_CLASS.get(type);
    if (conversion != null) {
      return conversion.of(cell);
    }
    Object value = cell.accessor().getObject(cell.vector(), cell.row());
    if (!type.isInstance(value) && value instanceof Array array) {
      value = type == List.class ? Arrays.asList((Object[]) array.getArray()) : array.getArray();
    }
    if (!type.isInstance(value)) {
      throw cell.accessor().cannotRead(type.getName());
    }
    return value;
  }
}

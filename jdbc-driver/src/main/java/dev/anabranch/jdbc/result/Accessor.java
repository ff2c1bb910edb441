package dev.anabranch.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.LegacyTimes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one SQL type from a flat vector. Callers handle nulls first. A subclass
 * overrides the conversions that its type supports; the rest are refused.
 */
abstract class Accessor {
  final DataType type;
  final ZoneId zone;

  Accessor(DataType type, ZoneId zone) {
    this.type = type;
    this.zone = zone;
  }

  static Accessor of(DataType type, ZoneId zone) {
    return switch (type.kind().family()) {
      case BOOLEAN, INTEGER -> new NumberAccessor.Whole(type, zone);
      case FLOATING_POINT -> new NumberAccessor.Floating(type, zone);
      case DECIMAL -> new NumberAccessor.Decimal(type, zone);
      case TEXT ->
          type.form() == Subtype.Form.TIMETZ
              ? new ZonedTimeAccessor(type, zone)
              : new TextAccessor(type, zone);
      case DATETIME -> new TimeAccessor(type, zone);
      case NESTED -> new NestedAccessor(type, zone);
      case INTERVAL -> new IntervalAccessor(type, zone);
      case NULL, BINARY, UUID -> new Accessor(type, zone) {};
    };
  }

  Object getObject(Vector vector, int row) throws SQLException {
    return requireNonNull(Values.get(vector, row));
  }

  String getString(Vector vector, int row) {
    return requireNonNull(ValueText.of(vector, row, zone));
  }

  byte[] getBytes(Vector vector, int row) throws SQLException {
    if (type.layout() != TypeKind.Layout.BYTES) {
      throw cannotRead("bytes");
    }
    return Values.getBytes(vector, row);
  }

  boolean getBoolean(Vector vector, int row) throws SQLException {
    throw cannotRead("a boolean");
  }

  /** Drops a fraction, and refuses what does not fit. */
  long getLong(Vector vector, int row) throws SQLException {
    BigDecimal value = getBigDecimal(vector, row);
    // Counting digits first keeps text such as 1e999999999 cheap.
    long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (wholeDigits <= 0) {
      return 0;
    }
    if (wholeDigits > 19 || value.toBigInteger().bitLength() >= Long.SIZE) {
      throw outOfRange(value, "a long");
    }
    return value.longValue();
  }

  double getDouble(Vector vector, int row) throws SQLException {
    return getBigDecimal(vector, row).doubleValue();
  }

  BigDecimal getBigDecimal(Vector vector, int row) throws SQLException {
    throw cannotRead("a number");
  }

  LocalDateTime getDateTime(Vector vector, int row) throws SQLException {
    throw cannotRead("a date");
  }

  LocalTime getTime(Vector vector, int row) throws SQLException {
    throw cannotRead("a time");
  }

  /** A time without a zone is taken to be in the connection's. */
  Instant getInstant(Vector vector, int row) throws SQLException {
    return getDateTime(vector, row).atZone(zone).toInstant();
  }

  Timestamp getTimestamp(Vector vector, int row, @Nullable Calendar calendar) throws SQLException {
    return LegacyTimes.timestamp(getDateTime(vector, row), calendar);
  }

  final SQLException cannotRead(String target) {
    return SqlErrors.of(
        SqlState.INVALID_CAST,
        "A value of type %s cannot be read as %s. Use getObject or getString.",
        type,
        target);
  }

  static SQLException outOfRange(Object value, String target) {
    return SqlErrors.of(
        SqlState.OVERFLOW, "The value %s does not fit %s. Use a wider getter.", value, target);
  }
}

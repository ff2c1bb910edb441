package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.value.EndlessTimes;
import dev.anabranch.jdbc.value.LegacyTimes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and timestamps. An instant shows its wall clock in the connection's zone. */
final class TimeAccessor extends Accessor {
  TimeAccessor(DataType type, ZoneId zone) {
    super(type, zone);
  }

  @Override
  Object getObject(Vector vector, int row) throws SQLException {
    return switch (type.kind()) {
      case DATE -> LegacyTimes.date(getDateTime(vector, row).toLocalDate(), null);
      case TIME -> LegacyTimes.time(getTime(vector, row), null);
      case TIMESTAMP -> getTimestamp(vector, row, null);
      case TIMESTAMPTZ -> {
        Object endless = EndlessTimes.toJava(vector, row, OffsetDateTime.class);
        yield endless != null ? endless : getInstant(vector, row).atZone(zone).toOffsetDateTime();
      }
      default -> throw SqlState.unexpected(type.kind());
    };
  }

  @Override
  LocalDateTime getDateTime(Vector vector, int row) {
    long value = vector.longs()[row];
    return switch (type.kind()) {
      case DATE -> LocalDate.ofEpochDay(value).atStartOfDay();
      case TIMESTAMPTZ -> LocalDateTime.ofInstant(Micros.toInstant(value), zone);
      case TIME, TIMESTAMP -> Micros.toDateTime(value);
      default -> throw SqlState.unexpected(type.kind());
    };
  }

  @Override
  LocalTime getTime(Vector vector, int row) {
    return getDateTime(vector, row).toLocalTime();
  }

  @Override
  Instant getInstant(Vector vector, int row) throws SQLException {
    return type.kind() == TypeKind.TIMESTAMPTZ
        ? Micros.toInstant(vector.longs()[row])
        : super.getInstant(vector, row);
  }

  @Override
  Timestamp getTimestamp(Vector vector, int row, @Nullable Calendar calendar) throws SQLException {
    return type.kind() == TypeKind.TIMESTAMPTZ
        ? Timestamp.from(getInstant(vector, row))
        : super.getTimestamp(vector, row, calendar);
  }
}

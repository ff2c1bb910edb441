package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;

/** Reads intervals. No class of Java's has both months and hours, so one that has both is text. */
final class IntervalAccessor extends Accessor {
  IntervalAccessor(DataType type, ZoneId zone) {
    super(type, zone);
  }

  @Override
  Object getObject(Vector vector, int row) throws SQLException {
    Interval value = IntervalVectors.get(vector, row);
    if (value.months() == 0 && JdbcType.of(type).javaClass() != Period.class) {
      return get(vector, row, Duration.class);
    }
    return value.micros() == 0 ? get(vector, row, Period.class) : getString(vector, row);
  }

  /** As a {@code Duration} or a {@code Period}. */
  Object get(Vector vector, int row, Class<?> javaClass) throws SQLException {
    Interval value = IntervalVectors.get(vector, row);
    if (javaClass == Duration.class && value.months() == 0) {
      return Micros.toDuration(value.micros()).plusDays(value.days());
    } else if (javaClass == Period.class && value.micros() == 0) {
      return Period.of(0, value.months(), value.days()).normalized();
    }
    throw SqlErrors.of(
        SqlState.INVALID_CAST,
        "The interval %s is no %s. Use getString.",
        getString(vector, row),
        javaClass.getSimpleName());
  }
}

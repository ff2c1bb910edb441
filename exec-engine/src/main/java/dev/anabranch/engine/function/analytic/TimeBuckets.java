package dev.anabranch.engine.function.analytic;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** {@code time_bucket}, with the origins of TimescaleDB and DuckDB. */
final class TimeBuckets {
  private static final LocalDateTime FIRST_MONTH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final LocalDateTime FIRST_MONDAY = FIRST_MONTH.plusDays(2);

  private TimeBuckets() {}

  static void declare(Family family) {
    family
        .scalar(
            "time_bucket",
            "Rounds down to a multiple of an interval, in UTC. The default origin is Monday 2000-01-03, or 2000-01-01 for months.")
        .shows(
            "time_bucket(INTERVAL '15' MINUTE, TIMESTAMP '2024-01-01 10:20:00')",
            "2024-01-01 10:15:00")
        .row("interval, timestamp, timestamp? -> timestamp", TimeBuckets::start)
        .row(
            "interval, timestamptz, timestamptz? -> timestamptz",
            row -> start(row).toInstant(ZoneOffset.UTC))
        .row("interval, date, date? -> date", row -> start(row).toLocalDate());
  }

  private static LocalDateTime start(Row row) {
    Interval interval = row.interval(0);
    boolean months = interval.months() != 0;
    if (months && (interval.days() != 0 || interval.micros() != 0)) {
      throw SqlState.INVALID_ARGUMENT.error("time_bucket cannot mix months with days or times.");
    }
    long width = months ? interval.months() : interval.elapsed();
    if (width <= 0) {
      throw SqlState.INVALID_ARGUMENT.error("time_bucket needs an interval above zero.");
    }
    LocalDateTime time = inUtc(row, 1);
    LocalDateTime origin = row.count() > 2 ? inUtc(row, 2) : months ? FIRST_MONTH : FIRST_MONDAY;
    if (!months) {
      long past = Math.floorMod(Math.subtractExact(Micros.of(time), Micros.of(origin)), width);
      return time.minus(past, ChronoUnit.MICROS);
    }
    LocalDate month = time.toLocalDate().withDayOfMonth(1);
    if (!origin.equals(origin.toLocalDate().withDayOfMonth(1).atStartOfDay())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The origin of a bucket of months must be the start of a month.");
    }
    long past = Math.floorMod(ChronoUnit.MONTHS.between(origin.toLocalDate(), month), width);
    return month.minusMonths(past).atStartOfDay();
  }

  private static LocalDateTime inUtc(Row row, int index) {
    return row.type(index).kind() == TypeKind.DATE
        ? row.value(index, LocalDate.class).atStartOfDay()
        : Micros.toDateTime(row.integer(index));
  }
}

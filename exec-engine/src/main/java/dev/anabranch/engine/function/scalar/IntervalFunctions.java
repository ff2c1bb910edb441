package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import java.time.LocalDateTime;
import java.util.List;

/** Functions that make intervals, and that move length between their parts. */
public final class IntervalFunctions {
  /** The planner's own: drops what is below a unit, as a cast to {@code INTERVAL DAY} does. */
  public static final String DOWN_TO = "interval down to";

  private IntervalFunctions() {}

  static void declare(Family family) {
    Declaration age =
        family
            .scalar(
                "age",
                "The years, months, days and time from the second time to the first; with one argument, from it to today.")
            .shows("age(DATE '2025-03-10', DATE '2024-01-04')", "1 year 2 mons 6 days");
    for (String type : List.of("timestamp", "timestamptz")) {
      age.row(
          type + ", " + type + " -> interval",
          row -> age(TimeFunctions.local(row, 0), TimeFunctions.local(row, 1)));
    }
    family
        .scalar("make_interval", "From years, months, weeks, days, hours, minutes and seconds.")
        .shows("make_interval(0, 1, 0, 2)", "1 mon 2 days")
        .row(
            "int?, int?, int?, int?, int?, int?, double? -> interval",
            row ->
                new Interval(
                    Math.toIntExact(12 * row.integer(0, 0) + row.integer(1, 0)),
                    Math.toIntExact(7 * row.integer(2, 0) + row.integer(3, 0)),
                    Math.addExact(
                        (60 * row.integer(4, 0) + row.integer(5, 0)) * 60 * Micros.PER_SECOND,
                        row.count() > 6 ? TimeFunctions.micros(row.real(6)) : 0)));
    family
        .scalar("justify_hours", "Turns each 24 hours into a day.")
        .shows("justify_hours(INTERVAL '30 hours')", "1 day 06:00:00")
        .row("interval -> interval", row -> justifyHours(row.interval(0)));
    family
        .scalar("justify_days", "Turns each 30 days into a month.")
        .shows("justify_days(INTERVAL '35 days')", "1 mon 5 days")
        .row("interval -> interval", row -> justifyDays(row.interval(0)));
    family
        .scalar("justify_interval", "Both, and gives all parts one sign.")
        .shows("justify_interval(INTERVAL '1 month -1 hour')", "29 days 23:00:00")
        .row(
            "interval -> interval",
            row -> {
              Interval given = row.interval(0);
              int days =
                  Math.toIntExact((long) given.months() * Interval.DAYS_IN_MONTH + given.days());
              return justifyDays(justifyHours(new Interval(0, days, given.micros())));
            });
    family
        .scalar(DOWN_TO, "")
        .row(
            "interval, varchar -> interval",
            row -> truncate(row.interval(0), CalendarUnit.of(row.string(1))));
  }

  public static Interval truncate(Interval value, CalendarUnit unit) {
    if (unit == CalendarUnit.WEEK) {
      throw SqlState.NOT_SUPPORTED.error(
          "Truncating an interval to weeks is not supported: a month has no whole number of them.");
    } else if (unit.months() > 0) {
      return new Interval(value.months() / unit.months() * unit.months(), 0, 0);
    }
    return new Interval(
        value.months(),
        value.days(),
        unit == CalendarUnit.DAY ? 0 : value.micros() / unit.micros() * unit.micros());
  }

  /** Field by field. A negative count of days borrows from the earlier time's month. */
  private static Interval age(LocalDateTime end, LocalDateTime start) {
    if (end.isBefore(start)) {
      return age(start, end).times(-1);
    }
    long micros = Micros.of(end.toLocalTime()) - Micros.of(start.toLocalTime());
    int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
    int months =
        12 * (end.getYear() - start.getYear()) + end.getMonthValue() - start.getMonthValue();
    return new Interval(
        days < 0 ? months - 1 : months,
        days < 0 ? days + start.toLocalDate().lengthOfMonth() : days,
        Math.floorMod(micros, Micros.PER_DAY));
  }

  private static Interval justifyHours(Interval value) {
    Interval carried =
        new Interval(value.months(), value.days(), 0).plus(Interval.ofMicros(value.micros()));
    int sign = Integer.signum(carried.days());
    return sign * Long.signum(carried.micros()) < 0
        ? carried.plus(new Interval(0, -sign, sign * Micros.PER_DAY))
        : carried;
  }

  private static Interval justifyDays(Interval value) {
    long days = (long) value.months() * Interval.DAYS_IN_MONTH + value.days();
    return new Interval(
        Math.toIntExact(days / Interval.DAYS_IN_MONTH),
        (int) (days % Interval.DAYS_IN_MONTH),
        value.micros());
  }
}

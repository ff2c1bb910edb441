package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.TimeParser;
import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.engine.function.operator.TimeArithmetic;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.function.Function;

/** Functions on dates and times. An instant is interpreted in the connection's time zone. */
public final class TimeFunctions {
  private static final List<String> POINTS = List.of("timestamp", "timestamptz", "date");
  private static final long FIRST_MONDAY = 4 * Micros.PER_DAY;

  private TimeFunctions() {}

  public static Family family() {
    Family family = new Family("Dates and times");
    TimeFields.declare(family);
    declareNow(family);
    declareUnits(family);
    declareZones(family);
    declareMakers(family);
    IntervalFunctions.declare(family);
    TimeFormats.declare(family);
    return family;
  }

  private static void declareNow(Family family) {
    now(
        family,
        "current_timestamp,now,statement_timestamp",
        "When the statement began.",
        "timestamptz",
        ZonedDateTime::toInstant);
    now(
        family,
        "localtimestamp",
        "The date and time at which the statement began.",
        "timestamp",
        ZonedDateTime::toLocalDateTime);
    now(
        family,
        "current_date",
        "The date on which the statement began.",
        "date",
        ZonedDateTime::toLocalDate);
    now(
        family,
        "localtime,current_time",
        "The time of day at which the statement began.",
        "time",
        ZonedDateTime::toLocalTime);
  }

  private static void now(
      Family family, String names, String doc, String type, Function<ZonedDateTime, Object> value) {
    family
        .scalar(names, doc)
        .shows(names.split(",", -1)[0] + " IS NULL", "false")
        .neverFails()
        .differsEachStatement()
        .row(
            "-> " + type,
            row -> value.apply(row.context().statementTime().atZone(row.context().zone())))
        .row(
            "int -> " + type,
            row ->
                value.apply(
                    withPlaces(row.context().statementTime(), row.integer(0))
                        .atZone(row.context().zone())));
  }

  private static Instant withPlaces(Instant time, long places) {
    long unit = Decimals.powerOfTen((int) (9 - Math.max(0, Math.min(6, places))));
    return time.minusNanos(time.getLong(ChronoField.NANO_OF_SECOND) % unit);
  }

  private static void declareUnits(Family family) {
    Declaration trunc =
        family
            .scalar(
                "date_trunc",
                "Truncates to a unit, in the connection's time zone or the given one.")
            .shows("date_trunc('month', DATE '2024-02-29')", "2024-02-01");
    Declaration add =
        family
            .scalar("date_add", "Adds n units.")
            .shows("date_add('month', 1, DATE '2024-01-31')", "2024-02-29");
    Declaration diff =
        family
            .scalar("date_diff,datediff", "The whole units from the first time to the second.")
            .shows("date_diff('day', DATE '2024-02-01', DATE '2024-03-01')", "29");
    Declaration bin =
        family
            .scalar("date_bin", "Rounds down to a multiple of an interval, counted from an origin.")
            .shows(
                "date_bin(INTERVAL '15' MINUTE, TIMESTAMP '2024-01-01 10:20:00', TIMESTAMP '2000-01-01 00:00:00')",
                "2024-01-01 10:15:00");
    for (String type : POINTS) {
      trunc.row("varchar, " + type + " -> " + type, TimeFunctions::truncate);
      add.row("varchar, bigint, " + type + " -> " + type, TimeFunctions::add);
      diff.row("varchar, " + type + ", " + type + " -> bigint", TimeFunctions::difference);
    }
    trunc
        .row("varchar, timestamptz, varchar -> timestamptz", TimeFunctions::truncate)
        .row(
            "varchar, interval -> interval",
            row -> IntervalFunctions.truncate(row.interval(1), unit(row)));
    bin.row("interval, timestamp, timestamp -> timestamp", row -> Micros.toDateTime(bin(row)))
        .row(
            "interval, timestamptz, timestamptz -> timestamptz", row -> Micros.toInstant(bin(row)));
    family
        .scalar("last_day,last_day_of_month", "The last day of its month.")
        .shows("last_day(DATE '2024-02-01')", "2024-02-29")
        .row(
            "timestamp -> date",
            row -> local(row, 0).toLocalDate().with(TemporalAdjusters.lastDayOfMonth()));
  }

  private static void declareZones(Family family) {
    Declaration timezone =
        family
            .scalar(
                "timezone",
                "`AT TIME ZONE`: converts an instant to local time in that zone, or the reverse. An interval is an offset east of Greenwich.")
            .shows(
                "TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00+00' AT TIME ZONE 'Asia/Seoul'",
                "2024-01-01 09:00:00");
    for (String zone : List.of("varchar", "interval")) {
      timezone
          .row(
              zone + ", timestamp -> timestamptz",
              row -> TimeParser.instant(local(row, 1), zone(row)))
          .row(
              zone + ", timestamptz -> timestamp",
              row -> LocalDateTime.ofInstant(row.value(1, Instant.class), zone(row)))
          .row(
              zone + ", timetz -> timetz",
              row ->
                  ZonedTimes.text(
                      ZonedTimes.of(row.string(1))
                          .withOffsetSameInstant(ZonedTimes.offsetNow(zone(row)))));
    }
  }

  private static void declareMakers(Family family) {
    family
        .scalar("make_date", "From year, month and day.")
        .shows("make_date(2024, 2, 29)", "2024-02-29")
        .row("int, int, int -> date", TimeFunctions::date);
    family
        .scalar("make_time", "From hour, minute and seconds.")
        .shows("make_time(8, 15, 23.5)", "08:15:23.5")
        .row("int, int, double -> time", row -> time(row, 0));
    family
        .scalar("make_timestamp", "From year, month, day, hour, minute and seconds.")
        .shows("make_timestamp(2024, 2, 29, 8, 15, 0)", "2024-02-29 08:15:00")
        .row("int, int, int, int, int, double -> timestamp", row -> date(row).atTime(time(row, 3)));
    family
        .scalar("make_timestamptz", "The same, in the connection's time zone or the given one.")
        .shows("epoch(make_timestamptz(1970, 1, 1, 9, 0, 0, 'Asia/Seoul'))", "0.0")
        .row(
            "int, int, int, int, int, double, varchar? -> timestamptz",
            row ->
                TimeParser.instant(
                    date(row).atTime(time(row, 3)),
                    TimeParser.zone(row.string(6, row.context().zone().getId()))));
    family
        .scalar("from_iso8601_date", "From text such as `2024-02-29`.")
        .shows("from_iso8601_date('2024-02-29')", "2024-02-29")
        .batch("date -> date", Kernels::copy);
    family
        .scalar("from_iso8601_timestamp", "From text such as `2024-02-29T08:15:00Z`.")
        .shows("epoch(from_iso8601_timestamp('1970-01-01T00:01:00Z'))", "60.0")
        .batch("timestamptz -> timestamptz", Kernels::copy);
    family
        .scalar("from_unixtime", "The instant of a Unix time, in seconds.")
        .shows("epoch(from_unixtime(1.5))", "1.5")
        .row("double -> timestamptz", TimeFunctions::fromEpoch);
  }

  static Instant fromEpoch(Row row) {
    return Micros.toInstant(micros(row.real(0)));
  }

  static long micros(double seconds) {
    if (!Double.isFinite(seconds)) {
      throw SqlState.DATETIME_OVERFLOW.error("%s is no number of seconds.", seconds);
    }
    return BigDecimal.valueOf(seconds)
        .movePointRight(6)
        .setScale(0, RoundingMode.HALF_EVEN)
        .longValueExact();
  }

  private static LocalDate date(Row row) {
    if (row.integer(0) == 0) {
      throw SqlState.DATETIME_OVERFLOW.error("There is no year 0. The year before 1 is -1.");
    }
    LocalDate date =
        LocalDate.of(
            (int) row.integer(0) + (row.integer(0) < 0 ? 1 : 0),
            (int) row.integer(1),
            (int) row.integer(2));
    TimeArithmetic.checkDay(date.toEpochDay());
    return date;
  }

  private static LocalTime time(Row row, int first) {
    long micros = micros(row.real(first + 2));
    int seconds = Math.toIntExact(Math.floorDiv(micros, Micros.PER_SECOND));
    return LocalTime.of(
        (int) row.integer(first),
        (int) row.integer(first + 1),
        seconds,
        (int) (micros % Micros.PER_SECOND) * 1000);
  }

  private static ZoneId zone(Row row) {
    if (row.type(0).kind() != TypeKind.INTERVAL) {
      return row.prepared(row.string(0), ZoneId.class, TimeParser::zone);
    }
    Interval offset = row.interval(0);
    if (offset.months() != 0 || offset.days() != 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "An interval that is a time zone has no months or days.");
    }
    return ZoneOffset.ofTotalSeconds(Math.toIntExact(offset.micros() / Micros.PER_SECOND));
  }

  private static CalendarUnit unit(Row row) {
    return row.prepared(row.string(0), CalendarUnit.class, CalendarUnit::of);
  }

  /** A date, timestamp or instant as a local date and time. */
  static LocalDateTime local(Row row, int index) {
    return Micros.toDateTime(localMicros(row, index));
  }

  private static long localMicros(Row row, int index) {
    return localMicros(row, index, row.context().zone());
  }

  private static long localMicros(Row row, int index, ZoneId zone) {
    return switch (row.type(index).kind()) {
      case DATE -> Math.multiplyExact(row.integer(index), Micros.PER_DAY);
      case TIMESTAMPTZ -> TimeFields.wallClock(row.integer(index), zone);
      case TIME, TIMESTAMP -> row.integer(index);
      default -> throw SqlState.unexpected(row.type(index).kind());
    };
  }

  private static boolean isElapsed(Row row, int index, CalendarUnit unit) {
    return row.type(index).kind() == TypeKind.TIMESTAMPTZ
        && unit.months() == 0
        && unit.micros() < Micros.PER_DAY;
  }

  private static Object result(Row row, LocalDateTime time, ZoneId zone) {
    return switch (row.returnType().kind()) {
      case DATE -> LocalDate.ofEpochDay(TimeArithmetic.checkDay(time.toLocalDate().toEpochDay()));
      case TIMESTAMPTZ -> TimeParser.instant(time, zone);
      case TIMESTAMP -> time;
      default -> throw SqlState.unexpected(row.returnType().kind());
    };
  }

  private static Object truncate(Row row) {
    CalendarUnit unit = unit(row);
    ZoneId zone = row.count() > 2 ? TimeParser.zone(row.string(2)) : row.context().zone();
    long micros = localMicros(row, 1, zone);
    if (unit.months() == 0) {
      long excess = Math.floorMod(micros - FIRST_MONDAY, unit.micros());
      return isElapsed(row, 1, unit)
          ? Micros.toInstant(row.integer(1) - excess)
          : result(row, Micros.toDateTime(micros - excess), zone);
    }
    LocalDate first = Micros.toDateTime(micros).toLocalDate().withDayOfMonth(1);
    // Centuries and millennia start in years that end in 1, such as 2001.
    long months =
        first.getLong(ChronoField.PROLEPTIC_MONTH)
            - (unit.months() > CalendarUnit.DECADE.months() ? 12 : 0);
    return result(
        row, first.minusMonths(Math.floorMod(months, unit.months())).atStartOfDay(), zone);
  }

  private static Object add(Row row) {
    CalendarUnit unit = unit(row);
    long micros = Math.multiplyExact(row.integer(1), unit.micros());
    if (isElapsed(row, 2, unit)) {
      return Micros.toInstant(Math.addExact(row.integer(2), micros));
    } else if (row.type(2).kind() == TypeKind.DATE && micros % Micros.PER_DAY != 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A DATE moves by whole days. Cast it to TIMESTAMP first.");
    }
    return result(
        row,
        local(row, 2)
            .plusMonths(Math.multiplyExact(row.integer(1), unit.months()))
            .plus(micros, ChronoUnit.MICROS),
        row.context().zone());
  }

  private static long difference(Row row) {
    CalendarUnit unit = unit(row);
    if (isElapsed(row, 1, unit)) {
      return Math.subtractExact(row.integer(2), row.integer(1)) / unit.micros();
    }
    return unit.months() == 0
        ? Math.subtractExact(localMicros(row, 2), localMicros(row, 1)) / unit.micros()
        : ChronoUnit.MONTHS.between(local(row, 1), local(row, 2)) / unit.months();
  }

  private static long bin(Row row) {
    long stride = row.interval(0).elapsed();
    if (stride <= 0 || row.interval(0).months() != 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "date_bin needs an interval above zero, with no months.");
    }
    return Math.subtractExact(
        row.integer(1), Math.floorMod(Math.subtractExact(row.integer(1), row.integer(2)), stride));
  }
}

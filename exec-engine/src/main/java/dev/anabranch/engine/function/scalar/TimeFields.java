package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Infinities;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/** The parts of dates, times and intervals: one function each, which {@code EXTRACT} calls too. */
final class TimeFields {
  private static final String SAMPLE = "TIMESTAMP '2024-02-29 13:45:30.5'";
  private static final long PER_MINUTE = 60 * Micros.PER_SECOND;
  private static final long PER_HOUR = 60 * PER_MINUTE;

  private static final int JULIAN_1970 = 2_440_588;

  private TimeFields() {}

  static void declare(Family family) {
    ofYears(
        family,
        "year",
        "The year. The one before 1 is -1.",
        "2024",
        1,
        year -> year > 0 ? year : year - 1);
    ofDate(
            family,
            "quarter",
            "The quarter, 1 to 4.",
            "1",
            date -> date.get(IsoFields.QUARTER_OF_YEAR))
        .row("interval -> int", row -> row.interval(0).months() % 12 / 3 + 1);
    ofDate(family, "month", "The month, 1 to 12.", "2", LocalDate::getMonthValue)
        .row("interval -> int", row -> row.interval(0).months() % 12);
    ofDate(
        family,
        "week,week_of_year",
        "The ISO week.",
        "9",
        date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    ofDate(
        family,
        "isoyear,year_of_week",
        "The year of the ISO week.",
        "2024",
        date ->
            date.get(IsoFields.WEEK_BASED_YEAR)
                - (date.get(IsoFields.WEEK_BASED_YEAR) > 0 ? 0 : 1));
    ofDate(
            family,
            "day,day_of_month,dayofmonth",
            "The day of the month.",
            "29",
            LocalDate::getDayOfMonth)
        .row("interval -> int", row -> row.interval(0).days());
    ofDate(
        family,
        "dow",
        "The day of the week, Sunday being 0.",
        "4",
        date -> date.getDayOfWeek().getValue() % 7);
    ofDate(
        family,
        "isodow,day_of_week",
        "The day of the week, Sunday being 7.",
        "4",
        date -> date.getDayOfWeek().getValue());
    ofDate(
        family, "doy,day_of_year,dayofyear", "The day of the year.", "60", LocalDate::getDayOfYear);
    ofYears(
        family, "decade", "The year divided by 10.", "202", 10, year -> Math.floorDiv(year, 10));
    ofYears(
        family,
        "century",
        "The century; the 21st began in 2001.",
        "21",
        100,
        year -> ordinal(year, 100));
    ofYears(
        family,
        "millennium",
        "The millennium; the third began in 2001.",
        "3",
        1000,
        year -> ordinal(year, 1000));
    ofTime(family, "hour", "The hour.", "13", micros -> micros / PER_HOUR);
    ofTime(family, "minute", "The minute.", "45", micros -> micros % PER_HOUR / PER_MINUTE);
    ofSeconds(family, "second,seconds", "The seconds, with their fraction.", "30.500000", 6);
    ofSeconds(family, "millisecond,milliseconds", "The seconds, in milliseconds.", "30500.000", 3);
    ofTime(
        family,
        "microsecond,microseconds",
        "The seconds, in microseconds.",
        "30500000",
        micros -> micros % PER_MINUTE);
    ofOffset(
        family,
        "timezone_second",
        "The zone's offset from UTC in seconds; `TIMEZONE` in `EXTRACT`.",
        seconds -> seconds);
    ofOffset(family, "timezone_hour", "The hours of that offset.", seconds -> seconds / 3600);
    ofOffset(
        family, "timezone_minute", "The minutes of that offset.", seconds -> seconds / 60 % 60);
    Declaration epoch =
        family
            .scalar("epoch,to_unixtime", "Seconds since 1970, or in an interval.")
            .shows("EXTRACT(EPOCH FROM " + SAMPLE + ") = 1709214330.5", "true");
    for (String type : List.of("timestamp", "timestamptz", "time")) {
      epoch.row(type + " -> double", row -> (double) row.integer(0) / Micros.PER_SECOND);
    }
    epoch
        .row("interval -> double", row -> seconds(row.interval(0)))
        .row(
            "timetz -> double",
            row -> (double) ZonedTimes.utcMicros(ZonedTimes.of(row.string(0))) / Micros.PER_SECOND);
    family
        .scalar("julian", "The Julian day, with its fraction.")
        .shows("EXTRACT(JULIAN FROM DATE '2000-01-01')", "2451545.0")
        .row("timestamp -> double", row -> JULIAN_1970 + (double) row.integer(0) / Micros.PER_DAY)
        .row(
            "timestamptz -> double",
            row ->
                JULIAN_1970
                    + (double) wallClock(row.integer(0), row.context().zone()) / Micros.PER_DAY);
    List<Declaration> parts = List.copyOf(family.declarations());
    Declaration named =
        family
            .scalar("date_part", "The field that the first argument names, as in `EXTRACT`.")
            .shows("date_part('month', " + SAMPLE + ")", "2.0")
            .infinities(Infinities.PASSED);
    for (String type : List.of("timestamp", "timestamptz", "time", "interval", "timetz")) {
      named.kernel(
          "varchar, " + type + " -> double",
          (call, context) -> new NamedPart(parts, call.argumentTypes().get(1), context));
    }
  }

  /** Calls the function that the first argument names, once for each run of rows with one name. */
  private record NamedPart(List<Declaration> parts, DataType type, EvaluationContext context)
      implements Kernel {
    @Override
    public void apply(Vector[] arguments, Vector out) {
      Vector names = arguments[0].flat();
      int[] rows = new int[out.size()];
      int count = 0;
      for (int row = 0; row < out.size(); row++) {
        if (out.isNull(row)) {
          continue;
        }
        if (count > 0 && Ordering.compareBytes(names, rows[0], names, row) != 0) {
          applyToRun(arguments, rows, count, out);
          count = 0;
        }
        rows[count++] = row;
      }
      if (count > 0) {
        applyToRun(arguments, rows, count, out);
      }
    }

    private void applyToRun(Vector[] arguments, int[] rows, int count, Vector out) {
      Declaration part = find(Names.fold(Values.getString(arguments[0].flat(), rows[0])));
      Resolved call = part.resolve(List.of(type));
      Vector times = new Vector(type);
      Vectors.append(arguments[1], rows, count, times);
      Vector result = new Vector(call.returnType());
      result.reset(count);
      part.choose(List.of(type)).kernel(call, context).apply(new Vector[] {times}, result);
      boolean floating = result.type().kind().isFloatingPoint();
      double unit = (double) Decimals.powerOfTen(result.type().scale());
      for (int i = 0; i < count; i++) {
        out.doubles()[rows[i]] = floating ? result.doubles()[i] : result.longs()[i] / unit;
        if (result.isNull(i)) {
          out.setNull(rows[i]);
        }
      }
    }

    private Declaration find(String given) {
      String name =
          CalendarUnit.find(given)
              .map(unit -> Names.fold(unit.name()))
              .orElse(given.equals("timezone") ? "timezone_second" : given);
      return parts.stream()
          .filter(each -> each.names().contains(name))
          .findFirst()
          .orElseThrow(
              () ->
                  SqlState.INVALID_ARGUMENT.error(
                      "'%s' is not a part of a date or time.", Failures.shorten(given)));
    }
  }

  /** A year has 365.25 days here, and a further month 30. */
  private static double seconds(Interval value) {
    int years = value.months() / 12;
    double days =
        365.25 * years + (double) Interval.DAYS_IN_MONTH * (value.months() % 12) + value.days();
    return days * (double) (Micros.PER_DAY / Micros.PER_SECOND)
        + (double) value.micros() / Micros.PER_SECOND;
  }

  /** There is no century 0: the years up to 1 BC are in century -1. */
  private static long ordinal(long year, int years) {
    return Math.floorDiv(year - 1, years) + (year > 0 ? 1 : 0);
  }

  /** An infinite time gives a year that is beyond all others, so comparisons stay right. */
  private static void ofYears(
      Family family, String name, String doc, String result, int years, LongUnaryOperator part) {
    ofDate(family, name, doc, result, date -> part.applyAsLong(date.getYear()))
        .infinities(Infinities.PASSED)
        .row("interval -> int", row -> row.interval(0).months() / 12 / years);
  }

  private static Declaration ofDate(
      Family family, String names, String doc, String result, ToLongFunction<LocalDate> part) {
    LongUnaryOperator ofDay = day -> part.applyAsLong(LocalDate.ofEpochDay(day));
    return ofTimestamps(
            declare(family, names, doc, result),
            micros -> ofDay.applyAsLong(Math.floorDiv(micros, Micros.PER_DAY)))
        .batch("date -> int", Kernels.longs(ofDay));
  }

  /** The microseconds within the minute are the digits of a decimal. */
  private static void ofSeconds(Family family, String names, String doc, String result, int scale) {
    Declaration function = declare(family, names, doc, result);
    for (String type : List.of("timestamp", "timestamptz", "time")) {
      function
          .kernel(
              type + " -> decimal",
              (call, context) ->
                  Kernels.longs(
                      micros ->
                          switch (type) {
                            case "timestamptz" ->
                                Math.floorMod(wallClock(micros, context.zone()), PER_MINUTE);
                            default -> Math.floorMod(micros, PER_MINUTE);
                          }))
          .returning(types -> DataType.decimal(8, scale));
    }
    function
        .row(
            "interval -> decimal",
            row -> BigDecimal.valueOf(row.interval(0).micros() % PER_MINUTE, scale))
        .returning(types -> DataType.decimal(8, scale))
        .row("timetz -> decimal", row -> BigDecimal.valueOf(zonedClock(row) % PER_MINUTE, scale))
        .returning(types -> DataType.decimal(8, scale));
  }

  private static void ofOffset(Family family, String name, String doc, LongUnaryOperator part) {
    declare(family, name, doc, "0")
        .kernel(
            "timestamptz -> int",
            (call, context) ->
                Kernels.longs(
                    micros ->
                        part.applyAsLong(
                            (wallClock(micros, context.zone()) - micros) / Micros.PER_SECOND)))
        .row(
            "timetz -> int",
            row ->
                (int) part.applyAsLong(ZonedTimes.of(row.string(0)).getOffset().getTotalSeconds()));
  }

  private static void ofTime(
      Family family, String names, String doc, String result, LongUnaryOperator part) {
    ofTimestamps(
            declare(family, names, doc, result),
            micros -> part.applyAsLong(Math.floorMod(micros, Micros.PER_DAY)))
        .batch("time -> int", Kernels.longs(part))
        .row("interval -> bigint", row -> part.applyAsLong(row.interval(0).micros()))
        .row("timetz -> int", row -> (int) part.applyAsLong(zonedClock(row)));
  }

  private static long zonedClock(Row row) {
    return Micros.of(ZonedTimes.of(row.string(0)).toLocalTime());
  }

  private static Declaration declare(Family family, String names, String doc, String result) {
    String name = names.split(",", -1)[0].toUpperCase(Locale.ROOT);
    return family
        .scalar(names, doc)
        .shows("EXTRACT(" + name + " FROM " + SAMPLE + ")", result)
        .infinities(Infinities.NULL)
        .neverFails();
  }

  private static Declaration ofTimestamps(Declaration function, LongUnaryOperator part) {
    return function
        .batch("timestamp -> int", Kernels.longs(part))
        .kernel(
            "timestamptz -> int",
            (call, context) ->
                Kernels.longs(micros -> part.applyAsLong(wallClock(micros, context.zone()))));
  }

  static long wallClock(long instantMicros, ZoneId zone) {
    return Infinity.signOf(TypeKind.TIMESTAMPTZ, instantMicros) != 0
        ? instantMicros
        : Math.addExact(
            instantMicros,
            zone.getRules().getOffset(Micros.toInstant(instantMicros)).getTotalSeconds()
                * Micros.PER_SECOND);
  }
}

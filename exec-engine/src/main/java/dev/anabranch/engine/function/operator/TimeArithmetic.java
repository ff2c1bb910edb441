package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.TimeParser;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;

/** Sums and differences of dates, times and intervals. */
public final class TimeArithmetic {
  /** Dates are limited to the range of a timestamp: about 292,000 years from 1970. */
  private static final long FURTHEST_DAY = Long.MAX_VALUE / Micros.PER_DAY - 1;

  /** Moves an instant by an exact time, where {@code +} would move it by days on the calendar. */
  public static final String ELAPSE = "plus elapsed";

  private TimeArithmetic() {}

  static void declareElapse(Family family) {
    family
        .scalar(ELAPSE, "")
        .batch(
            "timestamptz, interval -> timestamptz",
            Kernels.longs((from, by) -> Math.addExact(from, by)));
  }

  static void declareSums(Declaration plus) {
    declareShifts(plus, 1);
    plus.batch(
        "date, time -> timestamp",
        Kernels.longs((day, time) -> Math.multiplyExact(day, Micros.PER_DAY) + time));
  }

  static void declareDifferences(Declaration minus) {
    Kernel difference = Kernels.longs((left, right) -> Math.subtractExact(left, right));
    minus
        .batch("date, date -> int", difference)
        .batch("timestamp, timestamp -> interval", difference)
        .batch("timestamptz, timestamptz -> interval", difference)
        .batch("time, time -> interval", difference);
    declareShifts(minus, -1);
  }

  private static void declareShifts(Declaration operator, int sign) {
    for (Shift shift : Shift.values()) {
      operator.kernel(
          shift.point + ", " + shift.step + " -> " + shift.point, new Shifter(shift, sign, false));
    }
    for (Shift shift : Shift.values()) {
      if (sign > 0 && !shift.step.equals(shift.point)) {
        operator.kernel(
            shift.step + ", " + shift.point + " -> " + shift.point, new Shifter(shift, sign, true));
      }
    }
  }

  static void declareScaling(Declaration times, Declaration divide) {
    for (String type : List.of("interval", "months")) {
      times
          .row(type + ", double -> " + type, row -> scaled(row, 0, false))
          .row("double, " + type + " -> " + type, row -> scaled(row, 1, false));
      divide.row(type + ", double -> " + type, row -> scaled(row, 0, true));
    }
  }

  private static Object scaled(Row row, int interval, boolean divides) {
    if (!Double.isFinite(row.real(1 - interval))) {
      throw SqlState.DATETIME_OVERFLOW.error(
          "An interval cannot be scaled by %s.", row.real(1 - interval));
    }
    BigDecimal factor = BigDecimal.valueOf(row.real(1 - interval));
    BigDecimal length = BigDecimal.valueOf(row.integer(interval));
    BigDecimal result =
        divides
            ? length.divide(Division.nonZero(factor), MathContext.DECIMAL128)
            : length.multiply(factor);
    if (row.returnType().kind() == TypeKind.INTERVAL_MICROS) {
      return Micros.toDuration(result.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
    } else if (result.stripTrailingZeros().scale() > 0) {
      throw SqlState.NOT_SUPPORTED.error(
          "An interval with a part of a month is not supported. Scale an interval of days.");
    }
    return Period.ofMonths(result.intValueExact());
  }

  public static long checkDay(long day) {
    if (day > FURTHEST_DAY || day < -FURTHEST_DAY) {
      throw SqlState.DATETIME_OVERFLOW.error("The result is out of range for DATE.");
    }
    return day;
  }

  private static long wholeDays(long micros) {
    if (micros % Micros.PER_DAY != 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A DATE moves by whole days. Cast it to TIMESTAMP to add hours, minutes or seconds.");
    }
    return micros / Micros.PER_DAY;
  }

  /** The same time on the zone's clocks, so many months and days later. */
  private static long onCalendar(long instant, long months, long days, ZoneId zone) {
    if (months == 0 && days == 0) {
      return instant;
    }
    LocalDateTime clock = LocalDateTime.ofInstant(Micros.toInstant(instant), zone);
    return Micros.of(TimeParser.instant(clock.plusMonths(months).plusDays(days), zone));
  }

  private enum Shift {
    TIMESTAMP("timestamp", "interval"),
    TIMESTAMP_MONTHS("timestamp", "months"),
    INSTANT("timestamptz", "interval"),
    INSTANT_MONTHS("timestamptz", "months"),
    DATE_DAYS("date", "bigint"),
    DATE("date", "interval"),
    DATE_MONTHS("date", "months"),
    TIME("time", "interval"),
    INTERVAL("interval", "interval"),
    MONTHS("months", "months");

    private final String point;
    private final String step;

    Shift(String point, String step) {
      this.point = point;
      this.step = step;
    }

    long apply(long from, long by, ZoneId zone) {
      return switch (this) {
        case TIMESTAMP, INTERVAL -> Math.addExact(from, by);
        case INSTANT ->
            Math.addExact(onCalendar(from, 0, by / Micros.PER_DAY, zone), by % Micros.PER_DAY);
        case MONTHS -> Math.toIntExact(from + by);
        case TIMESTAMP_MONTHS -> Micros.of(Micros.toDateTime(from).plusMonths(by));
        case INSTANT_MONTHS -> onCalendar(from, by, 0, zone);
        case DATE_DAYS -> checkDay(Math.addExact(from, by));
        case DATE -> checkDay(from + wholeDays(by));
        case DATE_MONTHS -> checkDay(LocalDate.ofEpochDay(from).plusMonths(by).toEpochDay());
        case TIME -> Math.floorMod(from + by % Micros.PER_DAY, Micros.PER_DAY);
      };
    }
  }

  private record Shifter(Shift shift, int sign, boolean stepFirst) implements Kernel.Factory {
    @Override
    public Kernel create(Resolved call, EvaluationContext context) {
      return Kernels.longs(
          (left, right) ->
              stepFirst
                  ? shift.apply(right, left, context.zone())
                  : shift.apply(left, Math.multiplyExact(right, sign), context.zone()));
    }
  }
}

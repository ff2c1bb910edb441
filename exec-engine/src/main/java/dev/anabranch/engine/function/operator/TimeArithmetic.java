package dev.anabranch.engine.function.operator;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.TimeParser;
import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Sums and differences of dates, times and intervals. */
public final class TimeArithmetic {

  /** Dates are limited to the range of a timestamp: about 292,000 years from 1970. */
  private static final long FURTHEST_DAY = Long.MAX_VALUE / Micros.PER_DAY - 1;

  private static final List<String> POINTS = List.of("timestamp", "timestamptz", "date", "time");

  private TimeArithmetic() {}

  static void declareSums(Declaration plus) {
    declareShifts(plus, 1);
    for (String point : POINTS) {
      plus.kernel(
          "interval, " + point + " -> " + point,
          (call, context) -> new Shift(1, 1, context.zone()));
    }
    plus.batch(
            "bigint, date -> date",
            Kernels.longs((days, day) -> checkDay(Math.addExact(day, days))))
        .batch(
            "date, time -> timestamp",
            Kernels.longs((day, time) -> Math.multiplyExact(day, Micros.PER_DAY) + time))
        .batch(
            "time, date -> timestamp",
            Kernels.longs((time, day) -> Math.multiplyExact(day, Micros.PER_DAY) + time))
        .row(
            "interval, timetz -> timetz",
            row -> ZonedTimes.moved(row.string(1), row.interval(0), 1))
        .row(
            "date, timetz -> timestamptz",
            row -> ZonedTimes.of(row.string(1)).atDate(row.value(0, LocalDate.class)).toInstant())
        .row(
            "timetz, date -> timestamptz",
            row -> ZonedTimes.of(row.string(0)).atDate(row.value(1, LocalDate.class)).toInstant());
  }

  static void declareDifferences(Declaration minus) {
    minus.batch("date, date -> int", Kernels.longs((left, right) -> left - right));
    for (String point : List.of("timestamp", "timestamptz", "time")) {
      minus
          .batch(point + ", " + point + " -> interval", TimeArithmetic::difference)
          .returning(types -> DataType.interval(Interval.NO_MONTHS));
    }
    declareShifts(minus, -1);
  }

  private static void declareShifts(Declaration operator, int sign) {
    for (String point : POINTS) {
      operator.kernel(
          point + ", interval -> " + point, (call, context) -> new Shift(0, sign, context.zone()));
    }
    operator
        .batch(
            "date, bigint -> date",
            Kernels.longs(
                (day, days) -> checkDay(Math.addExact(day, Math.multiplyExact(days, sign)))))
        .row(
            "interval, interval -> interval",
            row -> row.interval(0).plus(row.interval(1).times(sign)))
        .returning(types -> requireNonNull(Coercions.common(types.get(0), types.get(1))))
        .row(
            "timetz, interval -> timetz",
            row -> ZonedTimes.moved(row.string(0), row.interval(1), sign));
  }

  static void declareScaling(Declaration times, Declaration divide) {
    for (int at : List.of(0, 1)) {
      times
          .row(
              at == 0 ? "interval, double -> interval" : "double, interval -> interval",
              row -> {
                BigDecimal factor = factor(row, 1 - at);
                return row.interval(at).scaled(part -> part.multiply(factor));
              })
          .returning(types -> spilled(types.get(at)))
          .row(
              at == 0 ? "interval, bigint -> interval" : "bigint, interval -> interval",
              row -> row.interval(at).times(row.integer(1 - at)))
          .returning(types -> types.get(at));
    }
    divide
        .row("interval, double -> interval", row -> quotient(row.interval(0), factor(row, 1)))
        .returning(types -> spilled(types.get(0)));
  }

  public static Interval quotient(Interval dividend, BigDecimal divisor) {
    return dividend.scaled(part -> part.divide(Division.nonZero(divisor), MathContext.DECIMAL128));
  }

  /** The type of a fraction of such an interval. */
  public static DataType spilled(DataType interval) {
    return DataType.interval(interval.precision() & Interval.NO_MONTHS);
  }

  private static BigDecimal factor(Row row, int index) {
    if (!Double.isFinite(row.real(index))) {
      throw SqlState.DATETIME_OVERFLOW.error(
          "An interval cannot be scaled by %s.", row.real(index));
    }
    return BigDecimal.valueOf(row.real(index));
  }

  public static long checkDay(long day) {
    if (day > FURTHEST_DAY || day < Micros.FIRST_DAY) {
      throw SqlState.DATETIME_OVERFLOW.error("The result is out of range for DATE.");
    }
    return day;
  }

  private static void difference(Vector[] arguments, Vector out) {
    long[] left = arguments[0].flat().longs();
    long[] right = arguments[1].flat().longs();
    try {
      for (int row = 0; row < out.size(); row++) {
        if (!out.isNull(row)) {
          IntervalVectors.set(
              out, row, Interval.ofMicros(Math.subtractExact(left[row], right[row])));
        }
      }
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(e, "The result is out of range for INTERVAL.");
    }
  }

  /**
   * Moves the argument at {@code point} by months, then by days on the calendar, then by elapsed
   * time.
   */
  private record Shift(int point, int sign, ZoneId zone) implements Kernel {
    @Override
    public void apply(Vector[] arguments, Vector out) {
      long[] from = arguments[point].flat().longs();
      Vector by = arguments[1 - point].flat();
      long[] months = by.child(0).longs();
      long[] days = by.child(1).longs();
      long[] micros = by.child(2).longs();
      TypeKind kind = out.type().kind();
      try {
        for (int row = 0; row < out.size(); row++) {
          if (!out.isNull(row)) {
            out.longs()[row] =
                moved(
                    kind,
                    from[row],
                    sign * months[row],
                    sign * days[row],
                    Math.multiplyExact(micros[row], sign));
          }
        }
      } catch (ArithmeticException | DateTimeException e) {
        throw SqlState.DATETIME_OVERFLOW.error(e, "The result is out of range for %s.", out.type());
      }
    }

    private long moved(TypeKind kind, long from, long months, long days, long micros) {
      if (kind == TypeKind.TIME) {
        return Math.floorMod(from + micros % Micros.PER_DAY, Micros.PER_DAY);
      } else if (kind == TypeKind.DATE) {
        if (micros != 0) {
          throw SqlState.INVALID_ARGUMENT.error(
              "A DATE moves by whole days. Cast it to TIMESTAMP to add hours, minutes or seconds.");
        }
        return checkDay(
            (months == 0 ? from : LocalDate.ofEpochDay(from).plusMonths(months).toEpochDay())
                + days);
      }
      long day;
      if (kind == TypeKind.TIMESTAMP) {
        long month = months == 0 ? from : Micros.of(Micros.toDateTime(from).plusMonths(months));
        day = Math.addExact(month, Math.multiplyExact(days, Micros.PER_DAY));
      } else {
        day = onCalendar(onCalendar(from, months, ChronoUnit.MONTHS), days, ChronoUnit.DAYS);
      }
      long result = Math.addExact(day, micros);
      if (Infinity.signOf(kind, result) != 0 || result < Micros.FIRST_DAY * Micros.PER_DAY) {
        throw new ArithmeticException();
      }
      return result;
    }

    /** The same time on the zone's clocks, so many units later. */
    private long onCalendar(long instant, long count, ChronoUnit unit) {
      return count == 0
          ? instant
          : Micros.of(
              TimeParser.instant(
                  LocalDateTime.ofInstant(Micros.toInstant(instant), zone).plus(count, unit),
                  zone));
    }
  }
}

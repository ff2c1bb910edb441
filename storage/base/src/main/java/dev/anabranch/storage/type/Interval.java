package dev.anabranch.storage.type;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;

/**
 * An interval, in three parts that do not convert: months differ in days, and days in hours. Only a
 * comparison takes a month as 30 days, and a day as 24 hours. Overflow is an {@link
 * ArithmeticException}.
 */
public record Interval(int months, int days, long micros) {
  public static final int DAYS_IN_MONTH = 30;
  public static final Interval ZERO = new Interval(0, 0, 0);

  /** The bits of an interval type's precision, each of which says that a part is always zero. */
  public static final int NO_MONTHS = 1;

  public static final int NO_DAYS = 2;
  public static final int NO_TIME = 4;

  /** With whole days apart from the rest, as the difference of two timestamps has them. */
  public static Interval ofMicros(long micros) {
    return new Interval(0, (int) (micros / Micros.PER_DAY), micros % Micros.PER_DAY);
  }

  /** The narrowest that holds it. */
  public DataType type() {
    return DataType.interval(
        (months == 0 ? NO_MONTHS : 0) | (days == 0 ? NO_DAYS : 0) | (micros == 0 ? NO_TIME : 0));
  }

  /** With {@link #restOfDay}, its length for a comparison. */
  public long wholeDays() {
    return (long) months * DAYS_IN_MONTH + days + Math.floorDiv(micros, Micros.PER_DAY);
  }

  public long restOfDay() {
    return Math.floorMod(micros, Micros.PER_DAY);
  }

  /** The length of its days and time. */
  public long elapsed() {
    return Math.addExact(Math.multiplyExact(days, Micros.PER_DAY), micros);
  }

  public Interval plus(Interval other) {
    return new Interval(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        Math.addExact(micros, other.micros));
  }

  public Interval times(long factor) {
    return new Interval(
        Math.toIntExact(Math.multiplyExact(months, factor)),
        Math.toIntExact(Math.multiplyExact(days, factor)),
        Math.multiplyExact(micros, factor));
  }

  /** Scales each part. A fraction of a month becomes days, and one of a day becomes time. */
  public Interval scaled(UnaryOperator<BigDecimal> scale) {
    BigDecimal exactMonths = scale.apply(BigDecimal.valueOf(months));
    BigDecimal exactDays = scale.apply(BigDecimal.valueOf(days));
    BigDecimal fromMonths =
        fraction(exactMonths)
            .multiply(BigDecimal.valueOf(DAYS_IN_MONTH))
            .setScale(6, RoundingMode.HALF_EVEN);
    long fromDays =
        rounded(
            fraction(exactDays)
                .add(fraction(fromMonths))
                .multiply(BigDecimal.valueOf(Micros.PER_DAY)));
    return new Interval(
            whole(exactMonths),
            Math.addExact(whole(exactDays), whole(fromMonths)),
            rounded(scale.apply(BigDecimal.valueOf(micros))))
        .plus(ofMicros(fromDays));
  }

  private static BigDecimal fraction(BigDecimal number) {
    return number.remainder(BigDecimal.ONE);
  }

  private static int whole(BigDecimal number) {
    return number.toBigInteger().intValueExact();
  }

  private static long rounded(BigDecimal number) {
    return number.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
  }
}

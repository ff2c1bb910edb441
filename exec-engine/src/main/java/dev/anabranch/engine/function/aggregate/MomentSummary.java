package dev.anabranch.engine.function.aggregate;

import dev.anabranch.storage.error.SqlState;

/**
 * The count and means of some points, and the sums of products of their deviations.
 *
 * <p>Squares leave the range of a double long before the values do, so y is held in units of {@code
 * 2^exponentY} and x in units of {@code 2^exponentX}. Scaling by a power of two changes no digit.
 */
record MomentSummary(
    double count,
    double meanY,
    double meanX,
    double yy,
    double xx,
    double xy,
    int exponentY,
    int exponentX) {
  /** Within this many powers of two from 1, even a product of two sums of squares is in range. */
  private static final int PLAIN_EXPONENT = 150;

  private static final double LARGEST_PLAIN = Math.scalb(1.0, PLAIN_EXPONENT);
  private static final double SMALLEST_PLAIN = Math.scalb(1.0, -PLAIN_EXPONENT);
  private static final int ALL_ZERO = Integer.MIN_VALUE;

  /** Whether the value needs no scaling. */
  static boolean isPlain(double value) {
    double size = Math.abs(value);
    return size <= LARGEST_PLAIN && (size >= SMALLEST_PLAIN || size == 0);
  }

  static MomentSummary of(double y, double x) {
    // Zero, unless a value is infinite or NaN.
    double offY = y * 0;
    double offX = x * 0;
    return new MomentSummary(1, y, x, offY * offY, offX * offX, 0 + offX * offY, 0, 0);
  }

  /** The summary of both sets of points, in the units that suit the larger values. */
  MomentSummary plus(MomentSummary other) {
    int unitY =
        unit(magnitude(meanY, yy, exponentY), magnitude(other.meanY, other.yy, other.exponentY));
    int unitX =
        unit(magnitude(meanX, xx, exponentX), magnitude(other.meanX, other.xx, other.exponentX));
    MomentSummary left = inUnits(unitY, unitX);
    MomentSummary right = other.inUnits(unitY, unitX);
    double share = other.count / (count + other.count);
    double weight = count * share;
    double offY = right.meanY - left.meanY;
    double offX = right.meanX - left.meanX;
    return new MomentSummary(
        count + other.count,
        Double.isFinite(offY) ? left.meanY + offY * share : left.meanY + right.meanY,
        Double.isFinite(offX) ? left.meanX + offX * share : left.meanX + right.meanX,
        left.yy + weight * offY * offY + right.yy,
        left.xx + weight * offX * offX + right.xx,
        left.xy + weight * offX * offY + right.xy,
        unitY,
        unitX);
  }

  /** About the binary exponent of the largest value. */
  private static int magnitude(double mean, double squares, int exponent) {
    double size = Math.max(Math.abs(mean), Math.sqrt(squares));
    if (!Double.isFinite(size)) {
      return Double.MAX_EXPONENT;
    }
    return size == 0 ? ALL_ZERO : Math.getExponent(size) + exponent;
  }

  private static int unit(int magnitude, int otherMagnitude) {
    int larger = Math.max(magnitude, otherMagnitude);
    return larger == ALL_ZERO || Math.abs(larger) < PLAIN_EXPONENT ? 0 : larger;
  }

  private MomentSummary inUnits(int unitY, int unitX) {
    int shiftY = exponentY - unitY;
    int shiftX = exponentX - unitX;
    return new MomentSummary(
        count,
        Math.scalb(meanY, shiftY),
        Math.scalb(meanX, shiftX),
        Math.scalb(yy, 2 * shiftY),
        Math.scalb(xx, 2 * shiftX),
        Math.scalb(xy, shiftY + shiftX),
        unitY,
        unitX);
  }

  /** The true size of a statistic whose dimension is {@code y^powerY * x^powerX}. */
  double unscaled(double statistic, int powerY, int powerX) {
    double result = Math.scalb(statistic, powerY * exponentY + powerX * exponentX);
    if (Double.isInfinite(result) && Double.isFinite(statistic)) {
      throw SqlState.OVERFLOW.error(
          "Overflow: a statistic is too large for DOUBLE. Scale its arguments down.");
    } else if (result == 0 && statistic != 0) {
      throw SqlState.OVERFLOW.error(
          "Underflow: a statistic is too near zero for DOUBLE. Scale its arguments up.");
    }
    return result;
  }
}

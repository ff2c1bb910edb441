package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Quotients and remainders. */
final class Division {
  private Division() {}

  static long quotient(long dividend, long divisor) {
    return divisor == -1 ? Math.negateExact(dividend) : dividend / nonZero(divisor);
  }

  static long remainder(long dividend, long divisor) {
    return dividend % nonZero(divisor);
  }

  static double floatRemainder(double dividend, double divisor) {
    if (divisor == 0) {
      throw Failures.divisionByZero();
    }
    return dividend % divisor;
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw Failures.divisionByZero();
    }
    return divisor;
  }

  static BigDecimal nonZero(BigDecimal divisor) {
    nonZero(divisor.signum());
    return divisor;
  }

  static void decimalQuotient(Vector[] arguments, Vector out) {
    Vector left = arguments[0].flat();
    Vector right = arguments[1].flat();
    int scale = out.type().scale();
    int shift = scale + right.type().scale() - left.type().scale();
    boolean narrow = left.highs() == null && right.highs() == null && shift <= Decimals.LONG_DIGITS;
    long factor = narrow ? Decimals.powerOfTen(shift) : 1;
    long largest = narrow ? Long.MAX_VALUE / factor : -1;
    for (int row = 0; row < out.size(); row++) {
      if (out.isNull(row)) {
        continue;
      }
      long dividend = left.longs()[row];
      long divisor = right.longs()[row];
      if (dividend <= largest && dividend >= -largest && divisor != Long.MIN_VALUE) {
        long quotient = Decimals.roundedQuotient(dividend * factor, nonZero(divisor));
        out.setDecimal(row, quotient >> 63, quotient);
      } else {
        BigDecimal by = nonZero(Values.getDecimal(right, row));
        Decimals.set(
            out, row, Values.getDecimal(left, row).divide(by, scale, RoundingMode.HALF_UP));
      }
    }
  }
}

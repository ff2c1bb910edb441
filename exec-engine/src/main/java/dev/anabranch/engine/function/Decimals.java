package dev.anabranch.engine.function;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** What integers and decimals share: an unscaled number that usually fits a long. */
public final class Decimals {
  /** The most digits that always fit a long. */
  public static final int LONG_DIGITS = 18;

  private static final int FEWEST_QUOTIENT_PLACES = 6;
  private static final int MOST_QUOTIENT_PLACES = 12;
  private static final long[] POWERS = new long[LONG_DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
  }

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** The largest unscaled value that fits both the type and a long. */
  public static long largest(DataType type) {
    if (type.kind() == TypeKind.DECIMAL && type.precision() <= LONG_DIGITS) {
      return POWERS[type.precision()] - 1;
    }
    return type.bits() < Integer.SIZE ? (1L << (type.bits() - 1)) - 1 : type.kind().maxLong();
  }

  /** A number of bits such that every value is within {@code -2^bits .. 2^bits - 1}. */
  public static int magnitudeBits(long[] values, int count) {
    long changes = 0;
    for (int i = 0; i < count; i++) {
      changes |= signChanges(values[i]);
    }
    return bitsOf(changes);
  }

  /** Sets a bit where adjacent bits differ. OR-ed over many values, it bounds their magnitudes. */
  public static long signChanges(long value) {
    return value ^ (value << 1);
  }

  public static int bitsOf(long signChanges) {
    return 63 - Long.numberOfLeadingZeros(signChanges | 1);
  }

  /** Divides, rounding half away from zero. Neither number is {@code Long.MIN_VALUE}. */
  public static long roundedQuotient(long dividend, long divisor) {
    long quotient = dividend / divisor;
    long rest = Math.abs(dividend - quotient * divisor);
    return rest >= Math.abs(divisor) - rest
        ? quotient + ((dividend ^ divisor) >> 63 | 1)
        : quotient;
  }

  /** At least 6 places, and up to 12 where the divisor calls for them and there is room. */
  public static DataType quotientType(DataType dividend, DataType divisor) {
    int whole = dividend.wholeDigits() + divisor.scale();
    int useful = dividend.scale() + divisor.wholeDigits() + divisor.scale() + 1;
    int places =
        Math.min(Math.min(useful, MOST_QUOTIENT_PLACES), DataType.MAX_DECIMAL_DIGITS - whole);
    return Coercions.decimal(
        whole, Math.max(Math.max(FEWEST_QUOTIENT_PLACES, dividend.scale()), places));
  }

  /** Rounds to the type's scale, or fails with {@code 22003} if the digits before it do not fit. */
  public static BigDecimal fit(BigDecimal value, DataType type) {
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -type.scale() - 1) {
      return BigDecimal.valueOf(0, type.scale());
    } else if (wholeDigits <= DataType.MAX_DECIMAL_DIGITS) {
      BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
      if (type.exactValue(rounded) != null) {
        return rounded;
      }
    }
    throw Failures.overflow(value, type);
  }

  /** Stores a number in an integer or decimal vector, rounded and checked. */
  public static void set(Vector out, int row, BigDecimal value) {
    Values.set(out, row, fit(value, out.type()));
  }
}

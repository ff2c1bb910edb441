package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.List;

/**
 * Arithmetic on integers and decimals. A vectorizable first loop ignores overflow and nulls, but
 * tracks the inputs' magnitudes. Only a batch that might have overflowed is redone with checks.
 */
enum ExactArithmetic implements Kernel {
  ADD("+") {
    @Override
    int unchecked(long[] left, long[] right, long[] results, int size) {
      long changes = 0;
      for (int row = 0; row < size; row++) {
        long a = left[row];
        long b = right[row];
        results[row] = a + b;
        changes |= Decimals.signChanges(a) | Decimals.signChanges(b);
      }
      return Decimals.bitsOf(changes) + 1;
    }
  },
  SUBTRACT("-") {
    @Override
    int unchecked(long[] left, long[] right, long[] results, int size) {
      long changes = 0;
      for (int row = 0; row < size; row++) {
        long a = left[row];
        long b = right[row];
        results[row] = a - b;
        changes |= Decimals.signChanges(a) | Decimals.signChanges(b);
      }
      return Decimals.bitsOf(changes) + 1;
    }
  },
  MULTIPLY("*") {
    @Override
    int unchecked(long[] left, long[] right, long[] results, int size) {
      long leftChanges = 0;
      long rightChanges = 0;
      for (int row = 0; row < size; row++) {
        long a = left[row];
        long b = right[row];
        results[row] = a * b;
        leftChanges |= Decimals.signChanges(a);
        rightChanges |= Decimals.signChanges(b);
      }
      return Decimals.bitsOf(leftChanges) + Decimals.bitsOf(rightChanges) + 1;
    }
  };

  /** A product that needs over 38 digits loses decimal places, but keeps at least this many. */
  private static final int KEPT_PLACES = 18;

  private final String symbol;

  ExactArithmetic(String symbol) {
    this.symbol = symbol;
  }

  /** Fills the results, and returns how many bits besides the sign the true ones may need. */
  abstract int unchecked(long[] left, long[] right, long[] results, int size);

  static List<DataType> sameScale(List<DataType> given) {
    int scale = Math.max(given.get(0).scale(), given.get(1).scale());
    return List.of(
        Coercions.decimal(given.get(0).wholeDigits(), scale),
        Coercions.decimal(given.get(1).wholeDigits(), scale));
  }

  static DataType sumType(List<DataType> types) {
    int whole = Math.max(types.get(0).wholeDigits(), types.get(1).wholeDigits());
    return Coercions.decimal(whole + 1, types.get(0).scale());
  }

  static DataType productType(List<DataType> types) {
    int whole = types.get(0).wholeDigits() + types.get(1).wholeDigits();
    int exact = types.get(0).scale() + types.get(1).scale();
    int kept = Math.max(KEPT_PLACES, Math.max(types.get(0).scale(), types.get(1).scale()));
    return Coercions.decimal(
        whole, Math.min(exact, Math.max(kept, DataType.MAX_DECIMAL_DIGITS - whole)));
  }

  @Override
  public void apply(Vector[] arguments, Vector out) {
    Vector left = arguments[0].flat();
    Vector right = arguments[1].flat();
    int exactScale = left.type().scale() + (this == MULTIPLY ? right.type().scale() : 0);
    if (left.highs() != null || right.highs() != null || exactScale != out.type().scale()) {
      applyToBigDecimals(left, right, out);
      return;
    }
    int bits = unchecked(left.longs(), right.longs(), out.longs(), out.size());
    if (bits >= Math.min(Long.SIZE, out.type().kind().bits())) {
      applyIn128Bits(left, right, out);
    }
  }

  /** Any sum or product of two longs has at most 38 digits, so only integers can overflow here. */
  private void applyIn128Bits(Vector left, Vector right, Vector out) {
    long[] lows = out.longs();
    TypeKind kind = out.type().kind();
    long min = kind.minLong();
    long max = kind.maxLong();
    for (int row = 0; row < out.size(); row++) {
      long a = left.longs()[row];
      long b = right.longs()[row];
      long low = lows[row];
      long high =
          switch (this) {
            case ADD -> ((a ^ low) & (b ^ low)) < 0 ? a >> 63 : low >> 63;
            case SUBTRACT -> ((a ^ b) & (a ^ low)) < 0 ? a >> 63 : low >> 63;
            case MULTIPLY -> Math.multiplyHigh(a, b);
          };
      if ((high == low >> 63 && low >= min && low <= max) || out.isNull(row)) {
        continue;
      } else if (kind != TypeKind.DECIMAL) {
        throw Failures.overflow(a + " " + symbol + " " + b, out.type());
      }
      out.setDecimal(row, high, low);
    }
  }

  private void applyToBigDecimals(Vector left, Vector right, Vector out) {
    for (int row = 0; row < out.size(); row++) {
      if (!out.isNull(row)) {
        BigDecimal a = Values.getDecimal(left, row);
        BigDecimal b = Values.getDecimal(right, row);
        Decimals.set(
            out,
            row,
            switch (this) {
              case ADD -> a.add(b);
              case SUBTRACT -> a.subtract(b);
              case MULTIPLY -> a.multiply(b);
            });
      }
    }
  }
}

package dev.anabranch.engine.function.operator;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.cast.CastKernels;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** The comparison operators, all made of two tests: less and equal. */
public final class ComparisonOperators {
  /**
   * Rescales a decimal for a comparison, saturating: a value that overflows compares beyond all
   * others.
   */
  public static final String CLAMP = "comparable decimal";

  private static final String SIGNATURE = "T, T -> boolean";
  private static final Set<String> NAMES =
      Set.of("=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from");

  private ComparisonOperators() {}

  static void declare(Family family) {
    declare(family, "=", "Equal. NaN equals NaN.", "1 = 1.0", new Relation(true, false, false));
    declare(family, "<>,!=", "Not equal.", "'a' <> 'A'", new Relation(true, false, true));
    declare(
        family,
        "<",
        "Less than. Text compares by code point.",
        "'Z' < 'a'",
        new Relation(false, false, false));
    declare(family, "<=", "Less or equal.", "1 <= 1", new Relation(false, true, true));
    declare(
        family,
        ">",
        "Greater.",
        "DATE '2024-02-01' > '2024-01-31'",
        new Relation(false, true, false));
    declare(family, ">=", "Greater or equal.", "2 >= 1.5", new Relation(false, false, true));
    declare(
            family,
            "is distinct from",
            "Not equal, with null as a value.",
            "1 IS DISTINCT FROM NULL",
            new NullSafe(true))
        .seesNulls();
    declare(
            family,
            "is not distinct from",
            "Equal, with null as a value.",
            "NULL IS NOT DISTINCT FROM NULL",
            new NullSafe(false))
        .seesNulls();
    family.scalar(CLAMP, "").neverFails().batch("decimal -> decimal", ComparisonOperators::clamp);
  }

  private static Declaration declare(
      Family family, String names, String doc, String trueExample, Kernel kernel) {
    return family
        .scalar(names, doc)
        .shows(trueExample, "true")
        .neverFails()
        .batch(SIGNATURE, kernel)
        .converting(ComparisonOperators::comparableTypes);
  }

  /** Both sides get one kind and one scale, and otherwise stay as they are. */
  private static List<DataType> comparableTypes(List<DataType> given) {
    DataType common = requireNonNull(Coercions.common(given.get(0), given.get(1)));
    boolean hasText =
        given.get(0).kind() == TypeKind.VARCHAR || given.get(1).kind() == TypeKind.VARCHAR;
    if (hasText && common.kind().isExact() && !common.kind().isInteger()) {
      // Rounding the text to the other side's scale would make unequal numbers equal.
      common =
          DataType.decimal(
              DataType.MAX_DECIMAL_DIGITS, Math.max(common.scale(), Decimals.LONG_DIGITS));
    }
    return List.of(comparable(given.get(0), common), comparable(given.get(1), common));
  }

  private static DataType comparable(DataType own, DataType common) {
    if (common.isEncoded()) {
      return own.form() == common.form() || own.isBits() ? own : common;
    }
    boolean same = own.kind() == common.kind() && own.scale() == common.scale();
    return same && !own.kind().isNested() ? own : common;
  }

  /** Whether a plain cast of this argument could overflow, though the comparison has an answer. */
  public static boolean needsClamping(String function, DataType from, DataType to) {
    return to.kind() == TypeKind.DECIMAL
        && from.kind().isExact()
        && from.wholeDigits() > to.wholeDigits()
        && NAMES.contains(function);
  }

  private static void clamp(Vector[] arguments, Vector out) {
    Vector values = arguments[0].flat();
    int shift = out.type().scale() - values.type().scale();
    if (CastKernels.scaleUp(values, shift, out)) {
      return;
    }
    BigDecimal beyond = BigDecimal.TEN.pow(out.type().wholeDigits());
    for (int row = 0; row < out.size(); row++) {
      Values.set(out, row, Values.getDecimal(values, row).min(beyond).max(beyond.negate()));
    }
  }

  private record Relation(boolean equality, boolean swapped, boolean negated) implements Kernel {
    @Override
    public void apply(Vector[] arguments, Vector out) {
      Vector left = arguments[swapped ? 1 : 0].flat();
      Vector right = arguments[swapped ? 0 : 1].flat();
      long[] results = out.longs();
      int size = out.size();
      long flip = negated ? 1 : 0;
      TypeKind.Layout layout = left.type().layout();
      if (layout == TypeKind.Layout.LONG && left.highs() == null && right.highs() == null) {
        if (equality) {
          equal(left.longs(), right.longs(), flip, results, size);
        } else {
          less(left.longs(), right.longs(), flip, results, size);
        }
      } else if (layout == TypeKind.Layout.DOUBLE) {
        compareDoubles(left.doubles(), right.doubles(), flip, results, size);
      } else if (layout == TypeKind.Layout.BYTES && equality) {
        equalBytes(left, right, flip, results, size);
      } else {
        for (int row = 0; row < size; row++) {
          int order = Ordering.compare(left, row, right, row);
          results[row] = ((equality ? order == 0 : order < 0) ? 1 : 0) ^ flip;
        }
      }
    }

    private void compareDoubles(
        double[] left, double[] right, long flip, long[] results, int size) {
      for (int row = 0; row < size; row++) {
        long a = sortable(left[row]);
        long b = sortable(right[row]);
        results[row] = (equality ? isEqual(a, b) : isLess(a, b)) ^ flip;
      }
    }
  }

  /** Maps a double to a long with the same SQL order. Adding zero turns -0.0 into 0.0. */
  static long sortable(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  // Bit arithmetic in place of branches lets the compiler run these loops on vector registers.
  private static long isEqual(long a, long b) {
    long difference = a ^ b;
    return (~difference & (difference - 1)) >>> 63;
  }

  private static long isLess(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
  }

  private static void equal(long[] left, long[] right, long flip, long[] results, int size) {
    for (int row = 0; row < size; row++) {
      results[row] = isEqual(left[row], right[row]) ^ flip;
    }
  }

  private static void less(long[] left, long[] right, long flip, long[] results, int size) {
    for (int row = 0; row < size; row++) {
      results[row] = isLess(left[row], right[row]) ^ flip;
    }
  }

  private static void equalBytes(Vector left, Vector right, long flip, long[] results, int size) {
    int[] leftLengths = left.lengths();
    int[] rightLengths = right.lengths();
    for (int row = 0; row < size; row++) {
      boolean equal =
          leftLengths[row] == rightLengths[row]
              && Ordering.compareBytes(left, row, right, row) == 0;
      results[row] = (equal ? 1 : 0) ^ flip;
    }
  }

  private record NullSafe(boolean negated) implements Kernel {
    @Override
    public void apply(Vector[] arguments, Vector out) {
      Vector left = arguments[0].flat();
      Vector right = arguments[1].flat();
      new Relation(true, false, negated).apply(arguments, out);
      for (int row = 0;
          (left.nulls() != null || right.nulls() != null) && row < out.size();
          row++) {
        if (left.isNull(row) || right.isNull(row)) {
          out.longs()[row] = (left.isNull(row) == right.isNull(row)) != negated ? 1 : 0;
        }
      }
    }
  }
}

package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Kernels for {@code CAST}: loops for the common pairs, and {@link ValueCast} for all the rest. */
public final class CastKernels {
  private static final int EXACT_DOUBLE_BITS = 53;

  private CastKernels() {}

  /** A fast path: converts a whole batch, or returns false to fall back to {@link ValueCast}. */
  private interface Shortcut {
    boolean convert(Vector values, Vector out);
  }

  public static Kernel kernel(Expr.Cast cast, EvaluationContext context) {
    DataType from = cast.value().type();
    if (!Coercions.canCast(from, cast.type())) {
      throw SqlState.CANNOT_CAST.error("There is no cast from %s to %s.", from, cast.type());
    }
    ValueCast slow = new ValueCast(cast.mode(), context.zone());
    Shortcut shortcut = shortcut(from, cast.type());
    return (arguments, out) -> {
      Vector values = arguments[0].flat();
      if (shortcut == null || !shortcut.convert(values, out)) {
        for (int row = 0; row < out.size(); row++) {
          Values.set(out, row, slow.convert(Values.get(values, row), from, cast.type()));
        }
      }
    };
  }

  public static boolean canFail(Expr.Cast cast) {
    DataType from = cast.value().type();
    DataType to = cast.type();
    if (cast.mode() == Expr.Cast.Mode.TRY || from.kind() == TypeKind.NULL || from.equals(to)) {
      return false;
    } else if (to.isEncoded()) {
      return true;
    } else if (from.kind().isExact() && to.kind().isExact()) {
      return to.kind() == TypeKind.DECIMAL
          ? to.scale() < from.scale() || to.wholeDigits() < from.wholeDigits()
          : from.bits() > to.bits();
    }
    return switch (to.kind().family()) {
      case FLOATING_POINT -> to.kind() != TypeKind.DOUBLE || !from.kind().isNumeric();
      case TEXT ->
          to.isJson()
              || to.form() == Subtype.Form.ENUM
              || (to.precision() > 0 && cast.mode() == Expr.Cast.Mode.ASSIGNMENT);
      case DATETIME -> from.kind() == TypeKind.VARCHAR;
      case INTERVAL -> from.kind() == TypeKind.VARCHAR;
      case NULL, BOOLEAN, INTEGER, DECIMAL, BINARY, UUID, NESTED -> true;
    };
  }

  private static @Nullable Shortcut shortcut(DataType from, DataType to) {
    if (from.kind().isExact() && to.kind().isExact()) {
      int shift = to.scale() - from.scale();
      return (values, out) ->
          shift >= 0
              ? scaleUp(values, shift, out)
              : to.form() != Subtype.Form.NUMERIC && scaleDown(values, -shift, out);
    } else if (from.kind() == to.kind()
        && (from.kind() == TypeKind.INTERVAL || Coercions.isWidening(from, to))) {
      return CastKernels::copy;
    } else if (from.kind() == to.kind() && from.kind().hasDate()) {
      return (values, out) -> {
        Arrays.setAll(
            out.longs(), row -> row < out.size() ? TimePlaces.rounded(values.longs()[row], to) : 0);
        return true;
      };
    } else if (from.kind().isExact() && to.kind() == TypeKind.DOUBLE) {
      return CastKernels::toDoubles;
    } else if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      return (values, out) -> multiply(values, Micros.PER_DAY, Long.MAX_VALUE, out);
    } else if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.DATE) {
      return CastKernels::toDays;
    } else if (from.kind().isFloatingPoint() && to.kind() == TypeKind.DOUBLE) {
      return CastKernels::copy;
    } else if (from.kind() == TypeKind.VARCHAR
        && from.form() != Subtype.Form.INET
        && to.isPlainText()) {
      return (values, out) ->
          (to.precision() == 0 || longest(values) <= to.precision()) && copy(values, out);
    }
    return null;
  }

  /** Multiplies by a power of ten, if every result is sure to fit a long and the type. */
  public static boolean scaleUp(Vector values, int digits, Vector out) {
    return digits <= Decimals.LONG_DIGITS
        && multiply(values, Decimals.powerOfTen(digits), Decimals.largest(out.type()), out);
  }

  private static boolean multiply(Vector values, long factor, long largestResult, Vector out) {
    long[] from = values.longs();
    long[] to = out.longs();
    int size = out.size();
    if (values.highs() != null || !allWithin(values, largestResult / factor)) {
      return false;
    }
    for (int row = 0; row < size; row++) {
      to[row] = from[row] * factor;
    }
    return true;
  }

  private static boolean scaleDown(Vector values, int digits, Vector out) {
    if (digits > Decimals.LONG_DIGITS
        || values.highs() != null
        || !allWithin(values, Long.MAX_VALUE)) {
      return false;
    }
    long divisor = Decimals.powerOfTen(digits);
    for (int row = 0; row < out.size(); row++) {
      out.longs()[row] = Decimals.roundedQuotient(values.longs()[row], divisor);
    }
    return allWithin(out, Decimals.largest(out.type()));
  }

  private static boolean allWithin(Vector values, long largest) {
    long[] numbers = values.longs();
    int bits = Decimals.magnitudeBits(numbers, values.size());
    for (int row = 0; (bits == 63 || 1L << bits > largest) && row < values.size(); row++) {
      if ((numbers[row] > largest || numbers[row] < -largest) && !values.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  /** Dividing two exactly representable doubles rounds once, so gives the nearest double. */
  private static boolean toDoubles(Vector values, Vector out) {
    int scale = values.type().scale();
    if (values.highs() != null
        || scale > Decimals.LONG_DIGITS
        || (scale > 0 && !allWithin(values, 1L << EXACT_DOUBLE_BITS))) {
      return false;
    }
    double divisor = (double) Decimals.powerOfTen(scale);
    long[] from = values.longs();
    double[] to = out.doubles();
    for (int row = 0, size = out.size(); row < size; row++) {
      to[row] = from[row] / divisor;
    }
    return true;
  }

  private static boolean toDays(Vector values, Vector out) {
    if (!allWithin(values, Long.MAX_VALUE - 1)) {
      return false;
    }
    for (int row = 0; row < out.size(); row++) {
      out.longs()[row] = Math.floorDiv(values.longs()[row], Micros.PER_DAY);
    }
    return true;
  }

  private static boolean copy(Vector values, Vector out) {
    Kernels.copy(new Vector[] {values}, out);
    return true;
  }

  private static int longest(Vector texts) {
    int longest = 0;
    for (int row = 0; row < texts.size(); row++) {
      longest = Math.max(longest, texts.lengths()[row]);
    }
    return longest;
  }
}

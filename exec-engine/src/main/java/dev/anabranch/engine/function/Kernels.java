package dev.anabranch.engine.function;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.time.DateTimeException;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Kernels made from functions on primitives. They skip null rows and allocate nothing. */
public final class Kernels {
  private Kernels() {}

  public static Kernel longs(LongUnaryOperator function) {
    return longs((value, same) -> function.applyAsLong(value));
  }

  /** An {@link ArithmeticException}, or a result past the type's range, is an overflow. */
  public static Kernel longs(LongBinaryOperator function) {
    return (arguments, out) -> {
      long[] left = arguments[0].flat().longs();
      long[] right = arguments[arguments.length - 1].flat().longs();
      long[] results = out.longs();
      boolean[] nulls = out.nulls();
      int spareBits = out.type().kind().isInteger() ? Long.SIZE - out.type().kind().bits() : 0;
      try {
        for (int row = 0; row < out.size(); row++) {
          if (nulls == null || !nulls[row]) {
            long result = function.applyAsLong(left[row], right[row]);
            if (spareBits > 0 && (result << spareBits) >> spareBits != result) {
              throw Failures.overflow("the result", out.type());
            }
            results[row] = result;
          }
        }
      } catch (ArithmeticException | DateTimeException e) {
        throw out.type().kind().isNumeric()
            ? Failures.overflow("the result", out.type())
            : SqlState.DATETIME_OVERFLOW.error(e, "The result is out of range for %s.", out.type());
      }
    };
  }

  public static Kernel doubles(DoubleUnaryOperator function) {
    return doubles((value, same) -> function.applyAsDouble(value));
  }

  /** An infinite result of finite arguments is an overflow. */
  public static Kernel doubles(DoubleBinaryOperator function) {
    return (arguments, out) -> {
      double[] left = arguments[0].flat().doubles();
      double[] right = arguments[arguments.length - 1].flat().doubles();
      double[] results = out.doubles();
      boolean[] nulls = out.nulls();
      for (int row = 0; row < out.size(); row++) {
        results[row] =
            nulls != null && nulls[row] ? 0 : function.applyAsDouble(left[row], right[row]);
      }
      finishDoubles(left, right, out);
    };
  }

  /** Rounds a {@code REAL}'s results to 32 bits, and refuses those that overflowed. */
  public static void finishDoubles(double[] left, double[] right, Vector out) {
    double[] results = out.doubles();
    int size = out.size();
    if (out.type().kind() == TypeKind.REAL) {
      for (int row = 0; row < size; row++) {
        results[row] = (float) results[row];
      }
    }
    for (int row = 0; row < size; row++) {
      if (Math.abs(results[row]) > Double.MAX_VALUE
          && Double.isFinite(left[row])
          && Double.isFinite(right[row])
          && !out.isNull(row)) {
        throw Failures.overflow("the result", out.type());
      }
    }
  }

  /** Copies the first argument, for a result with the same layout and scale. */
  public static void copy(Vector[] arguments, Vector out) {
    int size = out.size();
    Vectors.gather(arguments[0].flat(), Vectors.allRows(size), size, out);
  }
}

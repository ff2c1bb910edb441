package dev.anabranch.engine.function;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps infinite dates and timestamps from kernels, which would take them for far ones. */
public enum Infinities {
  /** The result is infinite too, or an error if its type has no such value. */
  KEPT,
  /** There is no such thing as its month, or its hour. */
  NULL,
  /** The kernel is right for them as it is. */
  PASSED;

  /** {@code watched} are the positions of the arguments that have dates. */
  Kernel around(Kernel kernel, List<Integer> watched, String function) {
    if (this == PASSED || watched.isEmpty()) {
      return kernel;
    }
    return (arguments, out) -> {
      int[] signs = null;
      for (int position : watched) {
        signs = mask(arguments[position].flat(), out, signs);
      }
      kernel.apply(arguments, out);
      for (int row = 0; signs != null && this == KEPT && row < signs.length; row++) {
        keep(signs[row], row, out, function);
      }
    };
  }

  /** Makes the infinite rows null in {@code out}, so that the kernel skips them. */
  private static int @Nullable [] mask(Vector times, Vector out, int @Nullable [] known) {
    int[] signs = known;
    long[] values = times.longs();
    long infinite = Infinity.stored(times.type().kind(), 1);
    for (int row = 0, size = out.size(); row < size; row++) {
      if (Math.abs(values[row]) == infinite && !out.isNull(row)) {
        signs = signs == null ? new int[size] : signs;
        signs[row] = Long.signum(values[row]);
        out.setNull(row);
      }
    }
    return signs;
  }

  private static void keep(int sign, int row, Vector out, String function) {
    TypeKind kind = out.type().kind();
    if (sign == 0) {
      return;
    } else if (kind.hasDate()) {
      out.longs()[row] = Infinity.stored(kind, sign);
    } else if (kind == TypeKind.DOUBLE) {
      out.doubles()[row] = sign * Double.POSITIVE_INFINITY;
    } else {
      throw SqlState.DATETIME_OVERFLOW.error(
          "'%s' has no result for an infinite time. Test for one with isfinite.", function);
    }
    out.writableNulls()[row] = false;
  }
}

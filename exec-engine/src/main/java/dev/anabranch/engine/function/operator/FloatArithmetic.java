package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.storage.vector.Vector;

/** Arithmetic on {@code REAL} and {@code DOUBLE}, where overflow is an error too. */
enum FloatArithmetic implements Kernel {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE;

  @Override
  public void apply(Vector[] arguments, Vector out) {
    double[] left = arguments[0].flat().doubles();
    double[] right = arguments[1].flat().doubles();
    double[] results = out.doubles();
    int size = out.size();
    switch (this) {
      case ADD -> {
        for (int row = 0; row < size; row++) {
          results[row] = left[row] + right[row];
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < size; row++) {
          results[row] = left[row] - right[row];
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < size; row++) {
          results[row] = left[row] * right[row];
        }
      }
      case DIVIDE -> {
        for (int row = 0; row < size; row++) {
          if (right[row] == 0 && !out.isNull(row)) {
            throw Failures.divisionByZero();
          }
          results[row] = left[row] / right[row];
        }
      }
    }
    Kernels.finishDoubles(left, right, out);
  }
}

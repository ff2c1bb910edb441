package dev.anabranch.engine.function.scalar;

import static dev.anabranch.engine.function.scalar.MathFunctions.unary;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.storage.error.SqlState;
import java.util.function.DoubleUnaryOperator;

/** The circular and hyperbolic functions. */
final class Trigonometry {
  private Trigonometry() {}

  static void declare(Family family) {
    unary(family, "sin", "The sine of radians.", "sin(0)", "0.0", value -> Math.sin(angle(value)));
    unary(
        family, "cos", "The cosine of radians.", "cos(0)", "1.0", value -> Math.cos(angle(value)));
    unary(
        family, "tan", "The tangent of radians.", "tan(0)", "0.0", value -> Math.tan(angle(value)));
    unary(
        family,
        "cot",
        "The cotangent of radians.",
        "round(cot(1), 2)",
        "0.64",
        value -> 1 / Math.tan(value));
    unary(family, "asin", "The arc sine.", "asin(0)", "0.0", value -> Math.asin(withinOne(value)));
    unary(
        family, "acos", "The arc cosine.", "acos(1)", "0.0", value -> Math.acos(withinOne(value)));
    unary(family, "atan", "The arc tangent.", "atan(0)", "0.0", Math::atan);
    unbounded(family, "sinh", "The hyperbolic sine.", "sinh(0)", "0.0", Math::sinh);
    unbounded(family, "cosh", "The hyperbolic cosine.", "cosh(0)", "1.0", Math::cosh);
    unary(family, "tanh", "The hyperbolic tangent.", "tanh(0)", "0.0", Math::tanh);
    unary(family, "asinh", "The inverse hyperbolic sine.", "asinh(0)", "0.0", Trigonometry::asinh);
    unary(
        family, "acosh", "The inverse hyperbolic cosine.", "acosh(1)", "0.0", Trigonometry::acosh);
    unbounded(
        family,
        "atanh",
        "The inverse hyperbolic tangent.",
        "atanh(0)",
        "0.0",
        value -> (Math.log1p(withinOne(value)) - Math.log1p(-value)) / 2);
    unary(family, "degrees", "Radians as degrees.", "degrees(pi())", "180.0", Math::toDegrees);
    unary(family, "radians", "Degrees as radians.", "radians(180) = pi()", "true", Math::toRadians);
    family
        .scalar("atan2", "For the arguments y and x, the angle of the point (x, y).")
        .shows("atan2(0, 1)", "0.0")
        .batch("double, double -> double", Kernels.doubles(Math::atan2));
  }

  /** Its result may be infinite, with no overflow. */
  private static void unbounded(
      Family family,
      String name,
      String doc,
      String example,
      String result,
      DoubleUnaryOperator function) {
    family
        .scalar(name, doc)
        .shows(example, result)
        .row("double -> double", row -> function.applyAsDouble(row.real(0)));
  }

  private static double angle(double value) {
    if (Double.isInfinite(value)) {
      throw SqlState.OVERFLOW.error("%s is no angle.", value);
    }
    return value;
  }

  private static double acosh(double value) {
    if (value < 1) {
      throw SqlState.OVERFLOW.error("%s is below 1, so it is no hyperbolic cosine.", value);
    }
    return asinh(Math.sqrt(value - 1) * Math.sqrt(value + 1));
  }

  private static double withinOne(double value) {
    if (Math.abs(value) > 1) {
      throw SqlState.OVERFLOW.error("%s is outside -1 to 1, so it is no sine or cosine.", value);
    }
    return value;
  }

  private static double asinh(double value) {
    double size = Math.abs(value);
    double result =
        size > 1e8
            ? Math.log(size) + Math.log(2)
            : Math.log1p(size + size * size / (1 + Math.hypot(1, size)));
    return Math.copySign(result, value);
  }
}

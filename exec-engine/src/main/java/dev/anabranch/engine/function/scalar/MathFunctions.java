package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Infinities;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions on numbers. Integers and decimals stay exact wherever the result can be. */
public final class MathFunctions {
  private static final int LARGEST_FACTORIAL = 33;

  private MathFunctions() {}

  public static Family family() {
    Family family = new Family("Numbers");
    declareSigns(family);
    declareRounding(family);
    declarePowers(family);
    Trigonometry.declare(family);
    declareIntegers(family);
    family
        .scalar("isnan,is_nan", "Whether it is NaN.")
        .shows("isnan(CAST('NaN' AS DOUBLE))", "true")
        .neverFails()
        .row("double -> boolean", row -> Double.isNaN(row.real(0)));
    family
        .scalar("isfinite,is_finite", "Whether a number or a time is neither infinite nor NaN.")
        .shows("isfinite(1e0)", "true")
        .neverFails()
        .infinities(Infinities.PASSED)
        .row("double -> boolean", row -> Double.isFinite(row.real(0)))
        .row(
            "timestamptz -> boolean",
            row -> Infinity.signOf(TypeKind.TIMESTAMPTZ, row.integer(0)) == 0)
        .row("interval -> boolean", row -> true);
    family
        .scalar("isinf,is_infinite", "Whether it is infinite.")
        .shows("isinf(1e0)", "false")
        .neverFails()
        .row("double -> boolean", row -> Double.isInfinite(row.real(0)));
    family
        .scalar("random,rand", "A random number, at least 0 and less than 1.")
        .shows("random() < 1", "true")
        .differsEachCall()
        .neverFails()
        .row("-> double", row -> ThreadLocalRandom.current().nextDouble());
    family
        .scalar(
            "width_bucket",
            "Which of n equal buckets between two bounds holds the value; 0 and n + 1 lie outside.")
        .shows("width_bucket(5.35, 0, 10, 5)", "3")
        .row("double, double, double, bigint -> bigint", MathFunctions::bucket);
    return family;
  }

  private static void declareSigns(Family family) {
    Kernel exact = Kernels.longs(value -> Math.absExact(value));
    Kernel floating = Kernels.doubles(value -> Math.abs(value));
    family
        .scalar("abs", "The absolute value.")
        .shows("abs(-1.50)", "1.50")
        .batch("int -> int", exact)
        .batch("bigint -> bigint", exact)
        .row("decimal -> decimal", row -> row.decimal(0).abs())
        .batch("double -> double", floating)
        .batch("real -> real", floating);
    family
        .scalar("sign", "-1, 0 or 1.")
        .shows("sign(-1.5)", "-1")
        .neverFails()
        .batch("bigint -> int", Kernels.longs(value -> Long.signum(value)))
        .row("decimal -> int", row -> row.decimal(0).signum())
        .batch("double -> double", Kernels.doubles(value -> Math.signum(value) + 0.0));
  }

  private static void declareRounding(Family family) {
    rounding(
        family
            .scalar(
                "round",
                "Rounds to n decimal places, half away from zero. A float with no n rounds half to even.")
            .shows("round(2.345, 2)", "2.35"),
        RoundingMode.HALF_UP);
    rounding(
        family
            .scalar("trunc,truncate", "Truncates toward zero, to n decimal places.")
            .shows("trunc(-2.7)", "-2"),
        RoundingMode.DOWN);
    rounding(family.scalar("floor", "Rounds down.").shows("floor(-2.1)", "-3"), RoundingMode.FLOOR);
    rounding(
        family.scalar("ceil,ceiling", "Rounds up.").shows("ceil(2.1)", "3"), RoundingMode.CEILING);
  }

  private static void rounding(Declaration function, RoundingMode mode) {
    Function<Row, @Nullable Object> exact =
        row -> Decimals.fit(round(row.decimal(0), row.integer(1, 0), mode), row.returnType());
    Function<Row, @Nullable Object> floating =
        row ->
            row.count() == 1 && mode == RoundingMode.HALF_UP
                ? Math.rint(row.real(0))
                : round(row.real(0), row.integer(1, 0), mode);
    function
        .row("int, int? -> int", exact)
        .row("bigint, int? -> bigint", exact)
        .row("decimal, int? -> decimal", exact)
        .returning(
            types ->
                Coercions.decimal(
                    types.get(0).wholeDigits() + 1, types.size() == 1 ? 0 : types.get(0).scale()))
        .row("double, int? -> double", floating)
        .refining(MathFunctions::withLiteralPlaces);
  }

  private static DataType withLiteralPlaces(DataType type, List<Expr> arguments) {
    return type.kind() == TypeKind.DECIMAL
            && arguments.size() == 2
            && arguments.get(1) instanceof Expr.Literal literal
            && literal.value() instanceof Integer places
        ? Coercions.decimal(
            arguments.get(0).type().wholeDigits() + 1, Math.max(0, Math.min(places, type.scale())))
        : type;
  }

  private static BigDecimal round(BigDecimal value, long places, RoundingMode mode) {
    // No double has a digit further left than this.
    return places >= value.scale() ? value : value.setScale((int) Math.max(places, -400), mode);
  }

  private static double round(double value, long places, RoundingMode mode) {
    if (!Double.isFinite(value) || (places >= 0 && value == Math.rint(value))) {
      return value;
    } else if (places == 0 && mode != RoundingMode.HALF_UP) {
      return mode == RoundingMode.CEILING || (mode == RoundingMode.DOWN && value < 0)
          ? Math.ceil(value)
          : Math.floor(value);
    }
    double rounded = round(BigDecimal.valueOf(value), places, mode).doubleValue();
    if (Double.isInfinite(rounded)) {
      throw Failures.overflow(value, DataType.DOUBLE);
    }
    return Math.copySign(rounded, value);
  }

  private static void declarePowers(Family family) {
    unary(family, "sqrt", "The square root.", "sqrt(9)", "3.0", value -> power(value, 0.5));
    unary(family, "cbrt", "The cube root.", "cbrt(27)", "3.0", Math::cbrt);
    unary(family, "exp", "e to that power.", "exp(0)", "1.0", Math::exp);
    unary(
        family, "ln", "The natural logarithm.", "ln(1)", "0.0", value -> Math.log(positive(value)));
    unary(
        family,
        "log10",
        "The logarithm to base 10.",
        "log10(100)",
        "2.0",
        value -> Math.log10(positive(value)));
    unary(
        family, "log2", "The logarithm to base 2.", "log2(8)", "3.0", value -> logarithm(2, value));
    family
        .scalar("log", "The logarithm to base 10, or to the base given first.")
        .shows("log(2, 64)", "6.0")
        .batch("double -> double", Kernels.doubles(value -> Math.log10(positive(value))))
        .batch("double, double -> double", Kernels.doubles(MathFunctions::logarithm));
    family
        .scalar("power,pow,^", "The first to the power of the second.")
        .shows("power(2, 10)", "1024.0")
        .batch("double, double -> double", Kernels.doubles(MathFunctions::power));
    family
        .scalar("pi", "π.")
        .shows("round(pi(), 2)", "3.14")
        .neverFails()
        .row("-> double", row -> Math.PI);
    family
        .scalar("e", "Euler's number.")
        .shows("round(e(), 2)", "2.72")
        .neverFails()
        .row("-> double", row -> Math.E);
  }

  private static void declareIntegers(Family family) {
    binary(family, "gcd", "The greatest common divisor.", "gcd(12, 18)", "6", MathFunctions::gcd);
    binary(
        family,
        "lcm",
        "The least common multiple.",
        "lcm(4, 6)",
        "12",
        (a, b) -> a == 0 || b == 0 ? 0 : Math.absExact(Math.multiplyExact(a / gcd(a, b), b)));
    BitFunctions.declare(family);
    family
        .scalar("div", "The quotient, truncated to an integer.")
        .shows("div(7.5, 2)", "3")
        .row("decimal, decimal -> decimal", MathFunctions::wholeQuotient)
        .returning(
            types -> Coercions.decimal(types.get(0).wholeDigits() + types.get(1).scale(), 0));
    family
        .scalar("factorial", "1 × 2 × ... × n, up to 33.")
        .shows("factorial(5)", "120")
        .row("bigint -> decimal", row -> factorial(row.integer(0)))
        .returning(types -> DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0));
  }

  static void unary(
      Family family,
      String name,
      String doc,
      String example,
      String result,
      DoubleUnaryOperator function) {
    family
        .scalar(name, doc)
        .shows(example, result)
        .batch("double -> double", Kernels.doubles(function));
  }

  private static void binary(
      Family family,
      String names,
      String doc,
      String example,
      String result,
      LongBinaryOperator function) {
    family
        .scalar(names, doc)
        .shows(example, result)
        .batch("int, int -> int", Kernels.longs(function))
        .batch("bigint, bigint -> bigint", Kernels.longs(function));
  }

  private static double positive(double value) {
    if (value <= 0) {
      throw SqlState.INVALID_LOGARITHM.error("%s has no logarithm.", value);
    }
    return value;
  }

  private static double logarithm(double base, double value) {
    if (base == 1) {
      throw Failures.divisionByZero();
    }
    double result = Math.log(positive(value)) / Math.log(positive(base));
    return Math.pow(base, Math.rint(result)) == value ? Math.rint(result) : result;
  }

  private static double power(double base, double exponent) {
    if ((base < 0 && Double.isFinite(exponent) && exponent != Math.rint(exponent))
        || (base == 0 && exponent < 0)) {
      throw SqlState.INVALID_POWER.error(
          "%s to the power of %s is no real number.", base, exponent);
    }
    return base == 1 ? 1 : exponent == 0.5 ? Math.sqrt(base) : Math.pow(base, exponent);
  }

  private static long gcd(long a, long b) {
    return b == 0 ? Math.absExact(a) : gcd(b, a % b);
  }

  private static BigDecimal factorial(long n) {
    if (n < 0 || n > LARGEST_FACTORIAL) {
      throw SqlState.OVERFLOW.error("factorial takes 0 to 33, not %d.", n);
    }
    return n == 0 ? BigDecimal.ONE : factorial(n - 1).multiply(BigDecimal.valueOf(n));
  }

  private static long bucket(Row row) {
    double share = (row.real(0) - row.real(1)) / (row.real(2) - row.real(1));
    long buckets = row.integer(3);
    if (buckets < 1 || row.real(1) == row.real(2) || Double.isNaN(share)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "width_bucket needs a number, two different bounds and at least one bucket.");
    }
    // Dividing last keeps a value that lies on a bucket's edge exact.
    double scaled = (row.real(0) - row.real(1)) * buckets / (row.real(2) - row.real(1));
    return share < 0
        ? 0
        : share >= 1
            ? Math.addExact(buckets, 1)
            : Math.min(buckets, (long) (Double.isFinite(scaled) ? scaled : share * buckets) + 1);
  }

  private static BigDecimal wholeQuotient(Row row) {
    if (row.decimal(1).signum() == 0) {
      throw Failures.divisionByZero();
    }
    return Decimals.fit(
        row.decimal(0).divide(row.decimal(1), 0, RoundingMode.DOWN), row.returnType());
  }
}

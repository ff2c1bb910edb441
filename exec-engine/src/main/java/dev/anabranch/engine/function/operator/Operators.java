package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.cast.IpAddress;
import dev.anabranch.storage.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/** Declares what SQL writes with symbols and keywords. */
public final class Operators {

  /** The planner's own: the argument, if it may be an {@code OFFSET}. */
  public static final String OFFSET = "checked offset";

  /** The same for a {@code LIMIT}. */
  public static final String LIMIT = "checked limit";

  private static final String DECIMALS = "decimal, decimal -> decimal";

  private Operators() {}

  public static Family family() {
    Family family = new Family("Operators");
    ComparisonOperators.declare(family);
    InParameters.declare(family);
    DeclaredOrder.declare(family);
    declareLogic(family);
    declareArithmetic(family);
    Concatenation.declare(family);
    family.scalar(OFFSET, "").batch("bigint -> bigint", Kernels.longs(Failures::checkOffset));
    family.scalar(LIMIT, "").batch("bigint -> bigint", Kernels.longs(Failures::checkLimit));
    family
        .scalar(
            "like",
            "`%` matches any text and `_` one character. A backslash, or what `ESCAPE` names, escapes the next character.")
        .shows("'50%' LIKE '_0!%' ESCAPE '!'", "true")
        .kernel("varchar, varchar, varchar? -> boolean", (call, context) -> new Like(false));
    family
        .scalar("ilike", "`LIKE` without regard to case.")
        .shows("'Élan' ILIKE 'é%'", "true")
        .kernel("varchar, varchar, varchar? -> boolean", (call, context) -> new Like(true));
    return family;
  }

  private static void declareLogic(Family family) {
    family
        .scalar("not", "Logical negation; null stays null.")
        .shows("NOT FALSE", "true")
        .neverFails()
        .batch("boolean -> boolean", Operators::not);
    for (String negation : List.of("", "not ")) {
      for (String state : List.of("null", "true", "false")) {
        String name = "is " + negation + state;
        family
            .scalar(name, "Whether the value " + name + ". The answer is never null.")
            .shows(
                "FALSE " + name.toUpperCase(Locale.ROOT),
                String.valueOf(state.equals("false") == negation.isEmpty()))
            .seesNulls()
            .neverFails()
            .batch(
                state.equals("null") ? "any -> boolean" : "boolean -> boolean",
                new Is(
                    state.equals("null"),
                    state.equals("true") ? 1 : 0,
                    negation.isEmpty() ? 0 : 1));
      }
    }
  }

  private static void declareArithmetic(Family family) {
    Declaration plus =
        family
            .scalar("+", "Adds. A date also takes a number of days.")
            .shows("DATE '2024-01-31' + INTERVAL '1' MONTH", "2024-02-29");
    declareSum(plus, ExactArithmetic.ADD, FloatArithmetic.ADD);
    TimeArithmetic.declareSums(plus);

    Declaration minus =
        family
            .scalar("-", "Subtracts. The difference of two dates is a number of days.")
            .shows("DATE '2024-03-01' - DATE '2024-02-01'", "29");
    declareSum(minus, ExactArithmetic.SUBTRACT, FloatArithmetic.SUBTRACT);
    TimeArithmetic.declareDifferences(minus);
    declareAddresses(plus, minus);

    Declaration times =
        family
            .scalar("*", "Multiplies. The scales of decimals are added.")
            .shows("1.5 * 0.20", "0.300");
    onIntegers(times, ExactArithmetic.MULTIPLY)
        .batch(DECIMALS, ExactArithmetic.MULTIPLY)
        .returning(ExactArithmetic::productType);
    onFloats(times, FloatArithmetic.MULTIPLY);

    Declaration divide =
        family
            .scalar("/", "Divides. Integers truncate; decimals keep at least 6 places.")
            .shows("7 / 2", "3");
    onIntegers(divide, Kernels.longs(Division::quotient))
        .batch(DECIMALS, Division::decimalQuotient)
        .returning(types -> Decimals.quotientType(types.get(0), types.get(1)));
    onFloats(divide, FloatArithmetic.DIVIDE);
    TimeArithmetic.declareScaling(times, divide);

    Declaration modulo =
        family
            .scalar("%,mod", "The remainder, with the sign of the dividend.")
            .shows("-7 % 3", "-1");
    onIntegers(modulo, Kernels.longs(Division::remainder))
        .row(DECIMALS, row -> row.decimal(0).remainder(Division.nonZero(row.decimal(1))))
        .returning(
            types ->
                Coercions.decimal(
                    Math.min(types.get(0).wholeDigits(), types.get(1).wholeDigits()),
                    Math.max(types.get(0).scale(), types.get(1).scale())));
    onFloats(modulo, Kernels.doubles(Division::floatRemainder));

    Kernel exact = Kernels.longs(value -> Math.negateExact(value));
    Kernel floating = Kernels.doubles(value -> -value);
    family
        .scalar("negate", "Unary minus.")
        .shows("-(1 + 1)", "-2")
        .batch("int -> int", exact)
        .batch("bigint -> bigint", exact)
        .row("decimal -> decimal", row -> row.decimal(0).negate())
        .batch("double -> double", floating)
        .batch("real -> real", floating)
        .row("interval -> interval", row -> row.interval(0).times(-1))
        .returning(types -> types.get(0));
  }

  private static void declareAddresses(Declaration plus, Declaration minus) {
    plus.row(
            "inet, bigint -> inet", row -> moved(row.string(0), BigInteger.valueOf(row.integer(1))))
        .row(
            "bigint, inet -> inet",
            row -> moved(row.string(1), BigInteger.valueOf(row.integer(0))));
    minus
        .row(
            "inet, bigint -> inet",
            row -> moved(row.string(0), BigInteger.valueOf(row.integer(1)).negate()))
        .row(
            "inet, inet -> bigint",
            row -> IpAddress.parse(row.string(0)).minus(IpAddress.parse(row.string(1))));
  }

  private static String moved(String address, BigInteger by) {
    return IpAddress.parse(address).plus(by).asInet();
  }

  private static void declareSum(Declaration operator, Kernel exact, Kernel floating) {
    onIntegers(operator, exact)
        .batch(DECIMALS, exact)
        .converting(ExactArithmetic::sameScale)
        .returning(ExactArithmetic::sumType);
    onFloats(operator, floating);
  }

  private static Declaration onIntegers(Declaration operator, Kernel kernel) {
    return operator.batch("int, int -> int", kernel).batch("bigint, bigint -> bigint", kernel);
  }

  private static void onFloats(Declaration operator, Kernel kernel) {
    operator.batch("double, double -> double", kernel).batch("real, real -> real", kernel);
  }

  private static void not(Vector[] arguments, Vector out) {
    long[] values = arguments[0].flat().longs();
    long[] results = out.longs();
    for (int row = 0, size = out.size(); row < size; row++) {
      results[row] = values[row] ^ 1;
    }
  }

  private record Is(boolean testsNull, long wanted, long flip) implements Kernel {
    @Override
    public void apply(Vector[] arguments, Vector out) {
      Vector values = arguments[0].flat();
      long[] results = out.longs();
      for (int row = 0; row < out.size(); row++) {
        boolean holds =
            values.isNull(row) ? testsNull : !testsNull && values.longs()[row] == wanted;
        results[row] = (holds ? 1 : 0) ^ flip;
      }
    }
  }
}

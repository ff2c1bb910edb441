package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.function.aggregate.ArgMinMax.Preference;
import dev.anabranch.engine.function.operator.TimeArithmetic;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.function.Function;

/** Declares the everyday aggregates. */
public final class BasicAggregates {
  /** A sum of decimals has room for ten billion of the largest values. */
  private static final int SUM_DIGITS = 10;

  private BasicAggregates() {}

  /**
   * The end of an example, in which {@code x} is 1, 2, 2 and 7, and {@code y} is 3, 5, 4 and 12.
   */
  static String over(String call) {
    return call + " FROM (VALUES (1, 3), (2, 5), (2, 4), (7, 12)) AS t (x, y)";
  }

  public static Family family() {
    Family family = new Family("Aggregates");
    family
        .aggregate("count", "The number of rows, or of those where no argument is null.")
        .shows(over("count(DISTINCT x)"), "3")
        .accumulator("any?... -> bigint", call -> new Count());
    declareSums(family);
    family
        .aggregate("min", "The least value.")
        .shows(over("min(x)"), "1")
        .accumulator("T -> T", call -> extreme(call, LongFold.Operation.MIN));
    family
        .aggregate("max", "The greatest value.")
        .shows(over("max(x)"), "7")
        .accumulator("T -> T", call -> extreme(call, LongFold.Operation.MAX));
    family
        .aggregate(
            "any_value,arbitrary", "Some value that is not null; with `ORDER BY`, the first.")
        .shows(over("any_value(x) FILTER (WHERE y = 12)"), "7")
        .accumulator("T -> T", call -> new ArgMinMax(call, Preference.FIRST_NOT_NULL));
    family
        .aggregate(
            "first",
            "The value of the first row by `ORDER BY`, even if it is null; with no order, of any row.")
        .shows(over("first(x ORDER BY y)"), "1")
        .accumulator("T -> T", call -> new ArgMinMax(call, Preference.FIRST));
    family
        .aggregate("last", "The same for the last row.")
        .shows(over("last(x ORDER BY y)"), "7")
        .accumulator("T -> T", call -> new ArgMinMax(call, Preference.LAST));
    family
        .aggregate("min_by,arg_min", "The first argument, in the row where the second is least.")
        .shows(over("min_by(y, x)"), "3")
        .accumulator("T, any -> T", call -> new ArgMinMax(call, Preference.LEAST));
    family
        .aggregate("max_by,arg_max", "The first argument, in the row where the second is greatest.")
        .shows(over("max_by(y, x)"), "12")
        .accumulator("T, any -> T", call -> new ArgMinMax(call, Preference.GREATEST));
    family
        .aggregate("bool_and,every", "Whether all values are true.")
        .shows(over("bool_and(x < 7)"), "false")
        .accumulator("boolean -> boolean", call -> new LongFold(LongFold.Operation.MIN));
    family
        .aggregate("bool_or", "Whether any value is true.")
        .shows(over("bool_or(x = 7)"), "true")
        .accumulator("boolean -> boolean", call -> new LongFold(LongFold.Operation.MAX));
    declareBits(family, LongFold.Operation.AND, "0");
    declareBits(family, LongFold.Operation.OR, "7");
    declareBits(family, LongFold.Operation.XOR, "6");
    return family;
  }

  private static void declareSums(Family family) {
    Function<Resolved, Accumulator> sum = call -> new ExactSum(call, false);
    family
        .aggregate(
            "sum", "The total, or null if there is no value. Integers and decimals are exact.")
        .shows(over("sum(x)"), "12")
        .accumulator("int -> bigint", sum)
        .accumulator("bigint -> decimal", sum)
        .returning(types -> DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0))
        .accumulator("decimal -> decimal", sum)
        .returning(
            types ->
                Coercions.decimal(types.get(0).wholeDigits() + SUM_DIGITS, types.get(0).scale()))
        .accumulator("double -> double", call -> new FloatSum(false))
        .accumulator("interval -> interval", call -> new IntervalSum(false))
        .returning(types -> types.get(0));
    Function<Resolved, Accumulator> average = call -> new ExactSum(call, true);
    family
        .aggregate("avg,mean", "The mean. For decimals, the scale is at least 6.")
        .shows(over("avg(x)"), "3.0")
        .accumulator("int -> double", average)
        .accumulator("bigint -> double", average)
        .accumulator("decimal -> decimal", average)
        .returning(types -> Decimals.quotientType(types.get(0), DataType.BIGINT))
        .accumulator("double -> double", call -> new FloatSum(true))
        .accumulator("interval -> interval", call -> new IntervalSum(true))
        .returning(types -> TimeArithmetic.spilled(types.get(0)));
  }

  private static void declareBits(Family family, LongFold.Operation operation, String result) {
    String name = "bit_" + Names.fold(operation.name());
    Function<Resolved, Accumulator> factory = call -> new LongFold(operation);
    family
        .aggregate(name, "The bitwise " + operation + " of all values.")
        .shows(over(name + "(x)"), result)
        .accumulator("int -> int", factory)
        .accumulator("bigint -> bigint", factory)
        .accumulator("varbit -> varbit", call -> new BitFold(operation));
  }

  private static Accumulator extreme(Resolved call, LongFold.Operation operation) {
    return LongFold.handles(call.returnType())
        ? new LongFold(operation)
        : new ArgMinMax(
            call, operation == LongFold.Operation.MIN ? Preference.LEAST : Preference.GREATEST);
  }
}

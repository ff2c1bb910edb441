package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.BitStrings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.function.LongBinaryOperator;

/** Functions on the bits of integers and of bit strings. */
final class BitFunctions {
  private BitFunctions() {}

  static void declare(Family family) {
    logic(family, "bitwise_and,&", "AND", "2", (a, b) -> a & b);
    logic(family, "bitwise_or,|", "OR", "7", (a, b) -> a | b);
    logic(family, "bitwise_xor", "XOR", "5", (a, b) -> a ^ b);
    family
        .scalar("bitwise_not", "Bitwise NOT.")
        .shows("bitwise_not(0)", "-1")
        .neverFails()
        .batch("int -> int", Kernels.longs(a -> ~a))
        .batch("bigint -> bigint", Kernels.longs(a -> ~a))
        .row(
            "varbit -> varbit",
            row -> BitStrings.combined(row.string(0), row.string(0), (a, same) -> ~a));
    family
        .scalar(
            "bitwise_left_shift,<<",
            "A left shift, of 64 bits for an integer; bits that overflow are lost. Or whether an address is strictly within a network.")
        .shows("bitwise_left_shift(1, 4)", "16")
        .batch("bigint, bigint -> bigint", Kernels.longs((a, n) -> shift(n) > 63 ? 0 : a << n))
        .row("varbit, int -> varbit", row -> BitStrings.shifted(row.string(0), row.integer(1)))
        .row("inet, inet -> boolean", row -> NetworkFunctions.holdsStrictly(row, 1, 0));
    family
        .scalar(
            "bitwise_right_shift_arithmetic,>>",
            "A right shift, which keeps an integer's sign. Or whether a network strictly holds an address.")
        .shows("bitwise_right_shift_arithmetic(-8, 1)", "-4")
        .batch("bigint, bigint -> bigint", Kernels.longs((a, n) -> a >> Math.min(shift(n), 63)))
        .row("varbit, int -> varbit", row -> BitStrings.shifted(row.string(0), -row.integer(1)))
        .row("inet, inet -> boolean", row -> NetworkFunctions.holdsStrictly(row, 0, 1));
    family
        .scalar("bit_count", "The number of bits that are set.")
        .shows("bit_count(7)", "3")
        .neverFails()
        .batch("int -> int", Kernels.longs(a -> Integer.bitCount((int) a)))
        .batch("bigint -> int", Kernels.longs(a -> Long.bitCount(a)))
        .row("varbit -> bigint", row -> row.string(0).chars().filter(bit -> bit == '1').count());
    family
        .scalar("get_bit", "The bit at a position, counted from 0 on the left.")
        .shows("get_bit(B'0100', 1)", "1")
        .row("varbit, int -> int", row -> row.string(0).charAt(position(row)) & 1);
    family
        .scalar("set_bit", "With that bit set to 0 or 1.")
        .shows("set_bit(B'0100', 3, 1)", "0101")
        .row("varbit, int, int -> varbit", BitFunctions::withBit);
  }

  private static void logic(
      Family family, String names, String operation, String result, LongBinaryOperator function) {
    family
        .scalar(names, "Bitwise " + operation + ".")
        .shows("bitwise_" + Names.fold(operation) + "(6, 3)", result)
        .batch("int, int -> int", Kernels.longs(function))
        .batch("bigint, bigint -> bigint", Kernels.longs(function))
        .row(
            "varbit, varbit -> varbit",
            row -> BitStrings.combined(row.string(0), row.string(1), function));
  }

  private static long shift(long places) {
    if (places < 0) {
      throw SqlState.INVALID_ARGUMENT.error("Bits cannot be moved by %d places.", places);
    }
    return places;
  }

  private static int position(Row row) {
    int length = row.string(0).length();
    if (row.integer(1) < 0 || row.integer(1) >= length) {
      throw SqlState.SUBSCRIPT_ERROR.error(
          "A string of %d bits has no bit %d. They count from 0.", length, row.integer(1));
    }
    return (int) row.integer(1);
  }

  private static String withBit(Row row) {
    int position = position(row);
    if (row.integer(2) >> 1 != 0) {
      throw SqlState.INVALID_ARGUMENT.error("A bit is 0 or 1, not %d.", row.integer(2));
    }
    StringBuilder bits = new StringBuilder(row.string(0));
    bits.setCharAt(position, row.integer(2) == 0 ? '0' : '1');
    return bits.toString();
  }
}

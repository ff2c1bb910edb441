package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.util.HexFormat;
import java.util.function.LongBinaryOperator;

/** {@code BIT} and {@code BIT VARYING}, which are stored as the digits 0 and 1. */
public final class BitStrings {
  private BitStrings() {}

  /** Of text, bytes, a boolean, or the last {@code length} bits of an integer. */
  static String of(Object value, int length) {
    if (value instanceof Number number) {
      StringBuilder bits = new StringBuilder(length);
      for (int place = length - 1; place >= 0; place--) {
        bits.append(number.longValue() >> Math.min(place, Long.SIZE - 1) & 1);
      }
      return bits.toString();
    } else if (value instanceof Boolean truth) {
      return truth ? "1" : "0";
    }
    return parse(
        value instanceof byte[] bytes ? "x" + HexFormat.of().formatHex(bytes) : (String) value);
  }

  /** The digits are hexadecimal after an {@code x}, and binary otherwise. */
  private static String parse(String text) {
    char first = text.isEmpty() ? '0' : Character.toLowerCase(text.charAt(0));
    int width = first == 'x' ? 4 : 1;
    StringBuilder bits = new StringBuilder(Failures.checkLength((double) text.length() * width));
    for (int i = first == 'x' || first == 'b' ? 1 : 0; i < text.length(); i++) {
      int digit =
          HexFormat.isHexDigit(text.charAt(i)) ? HexFormat.fromHexDigit(text.charAt(i)) : -1;
      if (digit >> width != 0) {
        throw SqlState.INVALID_CAST.error(
            "'%s' is not a bit string. Write it like '0110', or 'x6'.", Failures.shorten(text));
      }
      for (int place = width - 1; place >= 0; place--) {
        bits.append(digit >> place & 1);
      }
    }
    return bits.toString();
  }

  /** A cast cuts or pads on the right, where an assignment fails. */
  static String sized(String bits, DataType to, boolean assigned) {
    int length = to.precision();
    boolean fixed = to.form() == Subtype.Form.BIT;
    if (length == 0 || bits.length() == length || (!fixed && bits.length() < length)) {
      return bits;
    } else if (assigned) {
      throw (fixed ? SqlState.LENGTH_MISMATCH : SqlState.STRING_TOO_LONG)
          .error("A string of %d bits does not fit %s.", bits.length(), to);
    }
    return bits.length() > length
        ? bits.substring(0, length)
        : bits + "0".repeat(length - bits.length());
  }

  /** The first bit is a sign only if there are as many as the type has. */
  static Object toInteger(String bits, DataType to) {
    if (bits.length() > to.bits()) {
      throw Failures.overflow("a string of " + bits.length() + " bits", to);
    }
    long value = 0;
    for (int i = 0; i < bits.length(); i++) {
      value = value << 1 | (bits.charAt(i) & 1);
    }
    return to.kind() == TypeKind.INT ? (Object) (int) value : (Object) value;
  }

  public static String combined(String left, String right, LongBinaryOperator operator) {
    if (left.length() != right.length()) {
      throw SqlState.LENGTH_MISMATCH.error(
          "Strings of %d and %d bits cannot be combined. Cast them to one length.",
          left.length(), right.length());
    }
    StringBuilder bits = new StringBuilder(left.length());
    for (int i = 0; i < left.length(); i++) {
      bits.append(operator.applyAsLong(left.charAt(i), right.charAt(i)) & 1);
    }
    return bits.toString();
  }

  /** To the left, or to the right if {@code places} is negative. The length stays. */
  public static String shifted(String bits, long places) {
    int lost = (int) Math.abs(Math.max(-bits.length(), Math.min(bits.length(), places)));
    return places > 0
        ? bits.substring(lost) + "0".repeat(lost)
        : "0".repeat(lost) + bits.substring(0, bits.length() - lost);
  }
}

package dev.anabranch.engine.function;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;

/** Errors that many functions raise. */
public final class Failures {
  /** The most bytes or characters in one computed value. */
  public static final int LONGEST_VALUE = 64 << 20;

  /** The most elements in one generated array. */
  public static final int LONGEST_ARRAY = 1_000_000;

  private static final int LONGEST_QUOTE = 80;

  private Failures() {}

  public static AnabranchException overflow(Object value, DataType type) {
    return SqlState.OVERFLOW.error(
        "Overflow: %s does not fit %s. Cast to a wider type.", shorten(value.toString()), type);
  }

  public static AnabranchException divisionByZero() {
    return SqlState.DIVISION_BY_ZERO.error(
        "Division by zero. To get NULL instead, divide by NULLIF(divisor, 0).");
  }

  /** The length, if a value may be that long. Ask before making the value. */
  public static int checkLength(double length) {
    if (length > LONGEST_VALUE) {
      throw SqlState.LIMIT_EXCEEDED.error("A function's result would pass the limit of 64 MB.");
    }
    return (int) Math.max(0, length);
  }

  /** The count, if an array may be that long. */
  public static int checkElements(double count) {
    if (count > LONGEST_ARRAY) {
      throw SqlState.LIMIT_EXCEEDED.error("An array would pass the limit of 1,000,000 elements.");
    }
    return (int) Math.max(0, count);
  }

  public static long checkOffset(long offset) {
    if (offset < 0) {
      throw SqlState.INVALID_OFFSET.error("OFFSET must not be negative, but is %d.", offset);
    }
    return offset;
  }

  public static long checkLimit(long count) {
    if (count < 0) {
      throw SqlState.INVALID_LIMIT.error("LIMIT must not be negative, but is %d.", count);
    }
    return count;
  }

  /** Enough of a user's value to recognise it in a message. */
  public static String shorten(String text) {
    return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
  }
}

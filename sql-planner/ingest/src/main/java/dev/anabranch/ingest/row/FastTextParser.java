package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * The fast path of text parsing: reads the plain forms of the common types from characters straight
 * into a vector. It returns false for anything else, which {@link TextValues} then handles.
 */
public final class FastTextParser {
  private static final int LONG_DIGITS = 18;
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int DATE_LENGTH = 10;
  private static final int TIMESTAMP_LENGTH = 19;
  private static final long INVALID = Long.MIN_VALUE;

  private final NumberText numbers;
  private final boolean isoDates;
  private final boolean isoTimestamps;

  FastTextParser(NumberText numbers, FileFormat format) {
    this.numbers = numbers;
    this.isoDates = format.dateFormat() == null;
    this.isoTimestamps = format.timestampFormat() == null;
  }

  /** Whether a number has a redundant leading zero, as an identifier such as 007 does. */
  public static boolean hasLeadingZero(char[] chars, int start, int end) {
    int first = chars[start] == '-' ? start + 1 : start;
    return first + 1 < end && chars[first] == '0' && Character.isDigit(chars[first + 1]);
  }

  public boolean set(Vector vector, int row, char[] chars, int start, int end) {
    return switch (vector.type().kind()) {
      case VARCHAR -> vector.type().isPlainText() && setAscii(vector, row, chars, start, end);
      case INT, BIGINT, DECIMAL, DOUBLE -> setNumber(vector, row, chars, start, end);
      case DATE ->
          isoDates && end - start == DATE_LENGTH && setLong(vector, row, day(chars, start));
      case TIMESTAMP ->
          isoTimestamps
              && end - start == TIMESTAMP_LENGTH
              && setLong(vector, row, micros(chars, start));
      default -> false;
    };
  }

  private static boolean setLong(Vector vector, int row, long value) {
    vector.longs()[row] = value;
    return value != INVALID;
  }

  private static boolean setAscii(Vector vector, int row, char[] chars, int start, int end) {
    int length = end - start;
    int longest = vector.type().precision();
    if (longest > 0 && length > longest) {
      return false;
    }
    int offset = vector.allocateBytes(length);
    byte[] bytes = vector.bytes();
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= chars[start + i];
      bytes[offset + i] = (byte) chars[start + i];
    }
    vector.starts()[row] = offset;
    vector.lengths()[row] = length;
    return bits < 0x80;
  }

  private boolean setNumber(Vector vector, int row, char[] chars, int start, int end) {
    boolean negative = chars[start] == '-';
    long unscaled = 0;
    int digits = 0;
    int point = -1;
    for (int at = negative ? start + 1 : start; at < end; at++) {
      char c = chars[at];
      if (c >= '0' && c <= '9') {
        unscaled = 10 * unscaled + (c - '0');
        digits++;
      } else if (point < 0 && numbers.isDecimalSeparator(c, end - at - 1)) {
        point = digits;
      } else {
        return false;
      }
    }
    int scale = point < 0 ? 0 : digits - point;
    DataType type = vector.type();
    if (type.kind() == TypeKind.DOUBLE) {
      if (digits == 0 || digits > EXACT_DOUBLE_DIGITS) {
        return false;
      }
      // Both operands are exact doubles, so the division rounds once and gives the nearest double.
      double value = unscaled / (double) Decimals.powerOfTen(scale);
      vector.doubles()[row] = negative ? -value : value;
      return true;
    }
    int padding = type.scale() - scale;
    if (digits == 0 || padding < 0 || digits + padding > LONG_DIGITS) {
      return false;
    }
    unscaled *= Decimals.powerOfTen(padding);
    long value = negative ? -unscaled : unscaled;
    vector.setDecimal(row, value >> 63, value);
    return unscaled <= Decimals.largest(type);
  }

  private static long day(char[] chars, int at) {
    int year = number(chars, at, 4);
    int month = number(chars, at + 5, 2);
    int day = number(chars, at + 8, 2);
    boolean valid =
        chars[at + 4] == '-'
            && chars[at + 7] == '-'
            && year >= 0
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return valid ? LocalDate.of(year, month, day).toEpochDay() : INVALID;
  }

  private static long micros(char[] chars, int at) {
    long day = day(chars, at);
    int hour = number(chars, at + 11, 2);
    int minute = number(chars, at + 14, 2);
    int second = number(chars, at + 17, 2);
    boolean valid =
        day != INVALID
            && (chars[at + 10] == ' ' || chars[at + 10] == 'T')
            && chars[at + 13] == ':'
            && chars[at + 16] == ':'
            && (hour | minute | second) >= 0
            && hour < 24
            && minute < 60
            && second < 60;
    return valid
        ? day * Micros.PER_DAY + ((hour * 60L + minute) * 60 + second) * Micros.PER_SECOND
        : INVALID;
  }

  /** Parses a fixed number of digits; -1 if one is not a digit. */
  private static int number(char[] chars, int start, int digits) {
    int value = 0;
    for (int at = start; at < start + digits; at++) {
      if (chars[at] < '0' || chars[at] > '9') {
        return -1;
      }
      value = 10 * value + (chars[at] - '0');
    }
    return value;
  }
}

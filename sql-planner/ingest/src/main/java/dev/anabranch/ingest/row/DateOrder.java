package dev.anabranch.ingest.row;

import java.time.YearMonth;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether dates such as {@code 14/03/2025} put the day or the month first, as far as their values
 * show.
 */
public enum DateOrder {
  /** No date depends on the order. */
  ANY,
  AMBIGUOUS,
  DAY_FIRST,
  MONTH_FIRST,
  MIXED;

  /** Requires a four-digit year: with two digits, the first number could be the year too. */
  static final Pattern YEAR_LAST =
      Pattern.compile("\\s*(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})(?!\\d)(?:\\.(?!\\d)|,)?");

  public static DateOrder of(String text) {
    Matcher date = YEAR_LAST.matcher(text);
    if (!date.lookingAt()) {
      return ANY;
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    int year = Integer.parseInt(date.group(4));
    boolean dayFirst = isDate(year, second, first);
    if (dayFirst != isDate(year, first, second)) {
      return dayFirst ? DAY_FIRST : MONTH_FIRST;
    }
    return dayFirst && first != second ? AMBIGUOUS : ANY;
  }

  private static boolean isDate(int year, int month, int day) {
    return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day);
  }

  /** Combines the evidence from two parts of one column. */
  public DateOrder and(DateOrder other) {
    boolean opposed = this != other && isSettled() && other.isSettled();
    return opposed ? MIXED : compareTo(other) >= 0 ? this : other;
  }

  public boolean isSettled() {
    return this == DAY_FIRST || this == MONTH_FIRST;
  }
}

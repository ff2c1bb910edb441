package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads intervals such as {@code 1 year 2 months}, {@code 3 days 04:05:06} and {@code PT1.5H}. */
public final class IntervalParser {
  private static final int LONGEST = 200;
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?<sign>[+-]?)\\s*(?:(?<hours>\\d+):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d+)?)?)?"
              + "|(?<years>\\d+)-(?<months>\\d\\d?)"
              + "|(?<amount>\\d*\\.?\\d+)\\s*(?<unit>[a-z]*))");

  private final String text;
  private final CalendarUnit bareUnit;
  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal micros = BigDecimal.ZERO;

  private IntervalParser(String text, CalendarUnit bareUnit) {
    this.text = text;
    this.bareUnit = bareUnit;
  }

  public static Interval parse(String text) {
    return parse(text, CalendarUnit.SECOND);
  }

  /** {@code bareUnit} is that of a last number which names none. */
  public static Interval parse(String text, CalendarUnit bareUnit) {
    IntervalParser parser = new IntervalParser(text, bareUnit);
    parser.read();
    try {
      return new Interval(
          parser.months.intValueExact(),
          parser.days.intValueExact(),
          parser.micros.setScale(0, RoundingMode.HALF_DOWN).longValueExact());
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(e, "The interval '%s' is out of range.", text);
    }
  }

  private void read() {
    String terms =
        text.length() > LONGEST
            ? ""
            : fromIso(text.strip().toLowerCase(Locale.ROOT).replaceAll("^@|,", " "));
    boolean ago = terms.endsWith(" ago");
    terms = ago ? terms.substring(0, terms.length() - " ago".length()).strip() : terms;
    int end = 0;
    for (Matcher part = PART.matcher(terms); part.find(); ) {
      end = part.end();
      if (part.group("amount") == null) {
        for (String unit : List.of("years", "months", "hours", "minutes", "seconds")) {
          add(part, unit, unit, ago);
        }
      } else if (part.group("unit").isEmpty()) {
        boolean beforeTime = terms.substring(end).matches("\\s*[+-]?\\d+(:|\\s*h).*");
        add(
            part,
            "amount",
            end == terms.length() ? bareUnit.name() : beforeTime ? "days" : "",
            ago);
      } else {
        add(part, "amount", part.group("unit"), ago);
      }
    }
    if (end == 0 || end < terms.length()) {
      throw invalid();
    }
  }

  /** In ISO 8601, M means months before the T and minutes after it. */
  private static String fromIso(String terms) {
    if (!terms.startsWith("p")) {
      return terms;
    }
    String[] halves = terms.substring(1).split("t", 2);
    return halves[0].replace("m", "mon") + (halves.length > 1 ? halves[1] : "");
  }

  private void add(Matcher part, String group, String unitName, boolean ago) {
    if (part.group(group) != null) {
      BigDecimal amount = new BigDecimal(part.group(group));
      add(
          part.group("sign").equals("-") != ago ? amount.negate() : amount,
          CalendarUnit.find(unitName).orElseThrow(this::invalid));
    }
  }

  /** As in PostgreSQL, a fraction of a month becomes days, and one of a day becomes time. */
  private void add(BigDecimal amount, CalendarUnit unit) {
    if (unit.months() == 0 && unit.micros() < Micros.PER_DAY) {
      micros = plus(micros, amount, unit.micros());
      return;
    }
    BigDecimal count =
        plus(
            BigDecimal.ZERO,
            amount,
            unit.months() > 0 ? unit.months() : unit.micros() / Micros.PER_DAY);
    BigDecimal whole =
        count.setScale(0, unit.months() > 1 ? RoundingMode.HALF_EVEN : RoundingMode.DOWN);
    BigDecimal rest = count.subtract(whole);
    if (unit.months() == 0) {
      days = days.add(whole);
      micros = plus(micros, rest, Micros.PER_DAY);
    } else {
      months = months.add(whole);
      if (unit == CalendarUnit.MONTH && rest.signum() != 0) {
        add(plus(BigDecimal.ZERO, rest, Interval.DAYS_IN_MONTH), CalendarUnit.DAY);
      }
    }
  }

  private static BigDecimal plus(BigDecimal sum, BigDecimal count, long size) {
    return count.multiply(BigDecimal.valueOf(size)).add(sum);
  }

  private AnabranchException invalid() {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not an interval. Write it like '2 days 3 hours' or '1 year 6 months'.",
        Failures.shorten(text));
  }
}

package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads intervals such as {@code 1 year 2 months}, {@code 1.5 hours} and {@code 3 days 04:05:06}.
 */
public final class IntervalParser {
  private static final int LONGEST = 200;
  private static final Pattern PART =
      Pattern.compile(
          "\\G *(?<sign>[+-]?)(?:(?<hours>\\d+):(?<minutes>\\d\\d?)(?::(?<seconds>\\d\\d?(?:\\.\\d+)?))?"
              + "|(?<years>\\d+)-(?<months>\\d\\d?)"
              + "|(?<amount>\\d+(?:\\.\\d+)?) *(?<unit>[a-z]*))");

  private final String text;
  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal micros = BigDecimal.ZERO;

  private IntervalParser(String text) {
    this.text = text;
  }

  static Object parse(String text, DataType to) {
    IntervalParser parser = new IntervalParser(text);
    parser.readParts();
    boolean wantsMonths = to.kind() == TypeKind.INTERVAL_MONTHS;
    if ((wantsMonths ? parser.micros : parser.months).signum() != 0) {
      throw SqlState.INVALID_DATETIME.error(
          "'%s' is not an %s. Write years and months apart from days and times.", text, to);
    }
    try {
      return wantsMonths
          ? Period.ofMonths(parser.months.intValueExact()).normalized()
          : Micros.toDuration(parser.micros.setScale(0, RoundingMode.HALF_UP).longValueExact());
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(e, "'%s' does not fit an %s.", text, to);
    }
  }

  private void readParts() {
    String lower = text.length() > LONGEST ? "" : text.strip().toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(lower);
    int end = 0;
    while (part.find()) {
      end = part.end();
      if (part.group("amount") == null) {
        for (String unit : List.of("years", "months", "hours", "minutes", "seconds")) {
          add(part, unit, unit);
        }
      } else if (part.group("unit").isEmpty()) {
        add(part, "amount", end < lower.length() ? "days" : "seconds");
      } else {
        add(part, "amount", part.group("unit"));
      }
    }
    if (end > 0 && lower.substring(end).equals(" ago")) {
      months = months.negate();
      micros = micros.negate();
    } else if (end == 0 || end < lower.length()) {
      throw invalid();
    }
  }

  private void add(Matcher part, String group, String unitName) {
    if (part.group(group) != null) {
      CalendarUnit unit = CalendarUnit.find(unitName).orElseThrow(this::invalid);
      BigDecimal amount = new BigDecimal(part.group("sign") + part.group(group));
      months = months.add(amount.multiply(BigDecimal.valueOf(unit.months())));
      micros = micros.add(amount.multiply(BigDecimal.valueOf(unit.micros())));
    }
  }

  private AnabranchException invalid() {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not an interval. Write it like '2 days 3 hours' or '1 year 6 months'.",
        Failures.shorten(text));
  }
}

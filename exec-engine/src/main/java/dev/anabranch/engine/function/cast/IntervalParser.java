package dev.anabranch.engine.function.cast;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads intervals such as {@code 1 year 2 months}, {@code 3 days 04:05:06} and {@code PT1.5H}. */
public final class IntervalParser {
  private static final int LONGEST = 200;
  private static final int DAYS_IN_MONTH = 30;
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?<sign>[+-]?)\\s*(?:(?<hours>\\d+):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d+)?))?"
              + "|(?<years>\\d+)-(?<months>\\d\\d?)"
              + "|(?<amount>\\d*\\.?\\d+)\\s*(?<unit>[a-z]*))");

  /** What the text names: at least one of the three. A day need not last 24 hours. */
  public record Parts(@Nullable Period months, @Nullable Duration days, @Nullable Duration time) {
    public Duration daysAndTime() {
      return requireNonNullElse(days, Duration.ZERO).plus(requireNonNullElse(time, Duration.ZERO));
    }
  }

  private final String text;
  private @Nullable BigDecimal months;
  private @Nullable BigDecimal days;
  private @Nullable BigDecimal micros;

  private IntervalParser(String text) {
    this.text = text;
  }

  public static Parts parts(String text) {
    IntervalParser parser = new IntervalParser(text);
    parser.read();
    try {
      return parser.parts();
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(e, "The interval '%s' is out of range.", text);
    }
  }

  static Object parse(String text, DataType to) {
    Parts parts = parts(text);
    Period months = requireNonNullElse(parts.months(), Period.ZERO);
    boolean wantsMonths = to.kind() == TypeKind.INTERVAL_MONTHS;
    if (!(wantsMonths ? parts.daysAndTime().isZero() : months.isZero())) {
      throw SqlState.INVALID_DATETIME.error(
          "'%s' is not an %s. Write years and months apart from days and times.", text, to);
    }
    return wantsMonths ? months : parts.daysAndTime();
  }

  private Parts parts() {
    // Check that days and time together fit too.
    duration(plus(micros, requireNonNullElse(days, BigDecimal.ZERO), Micros.PER_DAY));
    return new Parts(
        months == null ? null : Period.ofMonths(months.intValueExact()).normalized(),
        days == null ? null : duration(plus(null, days, Micros.PER_DAY)),
        micros == null ? null : duration(micros));
  }

  private static Duration duration(BigDecimal micros) {
    return Micros.toDuration(micros.setScale(0, RoundingMode.HALF_UP).longValueExact());
  }

  private void read() {
    String terms = text.length() > LONGEST ? "" : fromIso(text.strip().toLowerCase(Locale.ROOT));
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
        add(part, "amount", end < terms.length() ? "days" : "seconds", ago);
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
        plus(null, amount, unit.months() > 0 ? unit.months() : unit.micros() / Micros.PER_DAY);
    BigDecimal whole =
        count.setScale(0, unit.months() > 1 ? RoundingMode.HALF_EVEN : RoundingMode.DOWN);
    BigDecimal rest = count.subtract(whole);
    if (unit.months() == 0) {
      days = plus(days, whole, 1);
      micros = rest.signum() == 0 ? micros : plus(micros, rest, Micros.PER_DAY);
    } else {
      months = plus(months, whole, 1);
      if (unit == CalendarUnit.MONTH && rest.signum() != 0) {
        add(plus(null, rest, DAYS_IN_MONTH), CalendarUnit.DAY);
      }
    }
  }

  private static BigDecimal plus(@Nullable BigDecimal sum, BigDecimal count, long size) {
    return count.multiply(BigDecimal.valueOf(size)).add(requireNonNullElse(sum, BigDecimal.ZERO));
  }

  private AnabranchException invalid() {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not an interval. Write it like '2 days 3 hours' or '1 year 6 months'.",
        Failures.shorten(text));
  }
}

package dev.anabranch.planner.validate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.jspecify.annotations.Nullable;

/** Reads interval literals, in the standard's spelling and in PostgreSQL's. */
public final class Intervals {
  private static final String NUMBER = "\\d{1,20}(?:\\.\\d{1,20})?";
  private static final Pattern TERM =
      Pattern.compile(
          "\\s*([-+]?)\\s*(?:(\\d{1,20}:\\d\\d?(?::"
              + NUMBER
              + ")?)|("
              + NUMBER
              + ")\\s*([a-z]*))\\s*");
  private static final Pattern FIELDS =
      Pattern.compile("([-+]?)((?:\\d{1,20}[- :]){0,3}" + NUMBER + ")");
  private static final List<String> FIELD_UNITS =
      List.of("year", "month", "day", "hour", "minute", "second");

  /** An interval's two parts, of which at least one is there. */
  public record Parts(@Nullable Literal months, @Nullable Literal time) {
    public Literal asOne() {
      if (months != null && time != null) {
        throw SqlState.NOT_SUPPORTED.error(
            "An interval of both months and days or less is supported only right after + or -."
                + " Use two intervals.");
      }
      return months != null ? months : requireNonNull(time);
    }
  }

  private final String text;
  private @Nullable BigDecimal months;
  private @Nullable BigDecimal micros;

  private Intervals(String text) {
    this.text = text;
  }

  public static boolean isLiteral(SqlNode node) {
    return node instanceof SqlIntervalLiteral
        || (node instanceof SqlUnknownLiteral tagged && tagged.tag.equals("INTERVAL"));
  }

  public static Parts of(SqlLiteral literal) {
    if (literal instanceof SqlUnknownLiteral tagged) {
      return parse(tagged.getValue());
    }
    SqlIntervalLiteral.IntervalValue value =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    return parse(value.getIntervalLiteral(), value.getIntervalQualifier(), value.getSign() < 0);
  }

  /** Text such as {@code 1 day 02:30:00} or {@code 3 weeks ago}. */
  public static Parts parse(String text) {
    Intervals sum = new Intervals(text);
    String terms = Names.fold(text).strip();
    boolean ago = terms.endsWith(" ago");
    terms = ago ? terms.substring(0, terms.length() - " ago".length()) : terms;
    Matcher term = TERM.matcher(terms);
    int position = 0;
    do {
      if (!term.region(position, terms.length()).lookingAt()) {
        throw sum.invalid();
      }
      boolean negative = term.group(1).equals("-") != ago;
      position = term.end();
      if (term.group(2) != null) {
        sum.addFields(term.group(2).split(":"), FIELD_UNITS.indexOf("hour"), negative);
      } else {
        String implied = position < terms.length() ? "day" : "second";
        sum.add(term.group(3), term.group(4).isEmpty() ? implied : term.group(4), negative);
      }
    } while (position < terms.length());
    return sum.parts();
  }

  /** Text such as {@code 1 02:30} with a qualifier such as {@code DAY TO MINUTE}. */
  public static Parts parse(String text, SqlIntervalQualifier qualifier, boolean negated) {
    Intervals sum = new Intervals(text);
    Matcher matcher = FIELDS.matcher(text.strip());
    if (!matcher.matches()) {
      throw sum.invalid();
    }
    boolean negative = matcher.group(1).equals("-") != negated;
    String[] fields = matcher.group(2).split("[- :]");
    String first = unit(qualifier);
    TimeUnit last = qualifier.getEndUnit();
    int start = FIELD_UNITS.indexOf(first);
    if (last == null && fields.length == 1) {
      sum.add(fields[0], first, negative);
    } else if (last != null
        && FIELD_UNITS.indexOf(Names.fold(last.name())) == start + fields.length - 1) {
      sum.addFields(fields, start, negative);
    } else {
      throw sum.invalid();
    }
    return sum.parts();
  }

  /** The lower-case name of a qualifier's first unit. */
  public static String unit(SqlIntervalQualifier qualifier) {
    return Names.fold(
        qualifier.timeFrameName != null
            ? qualifier.timeFrameName
            : qualifier.getStartUnit().name());
  }

  private void addFields(String[] fields, int firstUnit, boolean negative) {
    for (int i = 0; i < fields.length; i++) {
      String unit = FIELD_UNITS.get(firstUnit + i);
      int limit = unit.equals("month") ? 12 : unit.equals("hour") ? 24 : 60;
      if (i > 0 && Double.parseDouble(fields[i]) >= limit) {
        throw invalid();
      }
      add(fields[i], unit, negative);
    }
  }

  private void add(String number, String unit, boolean negative) {
    BigDecimal count = negative ? new BigDecimal(number).negate() : new BigDecimal(number);
    int inMonths =
        switch (unit) {
          case "century", "centuries" -> 1200;
          case "decade", "decades" -> 120;
          case "year", "years", "yr", "yrs", "y" -> 12;
          case "quarter", "quarters" -> 3;
          case "month", "months", "mon", "mons" -> 1;
          default -> 0;
        };
    if (inMonths > 0) {
      months = plus(months, count, inMonths);
    } else {
      micros = plus(micros, count, microsIn(unit));
    }
  }

  private long microsIn(String unit) {
    return switch (unit) {
      case "week", "weeks", "w" -> 7 * Micros.PER_DAY;
      case "day", "days", "d" -> Micros.PER_DAY;
      case "hour", "hours", "hr", "hrs", "h" -> 3600 * Micros.PER_SECOND;
      case "minute", "minutes", "min", "mins", "m" -> 60 * Micros.PER_SECOND;
      case "second", "seconds", "sec", "secs", "s" -> Micros.PER_SECOND;
      case "millisecond", "milliseconds", "ms" -> 1000;
      case "microsecond", "microseconds", "us" -> 1;
      default -> throw invalid();
    };
  }

  private static BigDecimal plus(@Nullable BigDecimal sum, BigDecimal count, long size) {
    BigDecimal term = count.multiply(BigDecimal.valueOf(size));
    return sum == null ? term : sum.add(term);
  }

  private Parts parts() {
    try {
      Period period = months == null ? null : Period.ofMonths(months.intValueExact()).normalized();
      Duration duration =
          micros == null
              ? null
              : Micros.toDuration(micros.setScale(0, RoundingMode.HALF_UP).longValueExact());
      return new Parts(
          period == null ? null : new Literal(period, DataType.INTERVAL_MONTHS),
          duration == null ? null : new Literal(duration, DataType.INTERVAL_MICROS));
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(
          e, "The interval '%s' is out of range, or has a part of a month.", text);
    }
  }

  private AnabranchException invalid() {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not an interval. Write INTERVAL '3' DAY, INTERVAL '1:30' HOUR TO MINUTE or INTERVAL '2 hours'.",
        text);
  }
}

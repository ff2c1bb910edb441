package dev.anabranch.compiler.validate;

import dev.anabranch.engine.function.cast.IntervalParser;
import dev.anabranch.engine.function.cast.IntervalParser.Parts;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnknownLiteral;

/** Reads interval literals, in the standard's spelling and in PostgreSQL's. */
public final class Intervals {
  private static final Pattern FIELDS =
      Pattern.compile("([-+]?)((?:\\d{1,20}[- :]){0,3}\\d{1,20}(?:\\.\\d{1,20})?)");
  private static final List<String> FIELD_UNITS =
      List.of("year", "month", "day", "hour", "minute", "second");

  private Intervals() {}

  public static boolean isLiteral(SqlNode node) {
    return node instanceof SqlIntervalLiteral
        || (node instanceof SqlUnknownLiteral tagged && tagged.tag.equals("INTERVAL"));
  }

  public static Parts of(SqlLiteral literal) {
    if (literal instanceof SqlUnknownLiteral tagged) {
      return IntervalParser.parts(tagged.getValue());
    }
    SqlIntervalLiteral.IntervalValue value =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    return parse(value.getIntervalLiteral(), value.getIntervalQualifier(), value.getSign() < 0);
  }

  /** Text such as {@code 1 02:30} with a qualifier such as {@code DAY TO MINUTE}. */
  public static Parts parse(String text, SqlIntervalQualifier qualifier, boolean negated) {
    Matcher matcher = FIELDS.matcher(text.strip());
    if (!matcher.matches()) {
      throw invalid(text);
    }
    String sign = matcher.group(1).equals("-") != negated ? " -" : " ";
    String[] fields = matcher.group(2).split("[- :]", -1);
    TimeUnit last = qualifier.getEndUnit();
    int start = FIELD_UNITS.indexOf(unit(qualifier));
    if (fields.length
        != (last == null ? 1 : FIELD_UNITS.indexOf(Names.fold(last.name())) - start + 1)) {
      throw invalid(text);
    }
    StringBuilder terms = new StringBuilder(sign + fields[0] + unit(qualifier));
    for (int i = 1; i < fields.length; i++) {
      String unit = FIELD_UNITS.get(start + i);
      if (Double.parseDouble(fields[i])
          >= (unit.equals("month") ? 12 : unit.equals("hour") ? 24 : 60)) {
        throw invalid(text);
      }
      terms.append(sign).append(fields[i]).append(unit);
    }
    return IntervalParser.parts(terms.toString());
  }

  /** The lower-case name of a qualifier's first unit. */
  public static String unit(SqlIntervalQualifier qualifier) {
    return Names.fold(
        qualifier.timeFrameName != null
            ? qualifier.timeFrameName
            : qualifier.getStartUnit().name());
  }

  /** The interval as one value, which fails if it mixes months with days or time. */
  public static Literal asSingleValue(Parts parts) {
    if (parts.months() == null) {
      return new Literal(parts.daysAndTime(), DataType.INTERVAL_MICROS);
    } else if (parts.days() != null || parts.time() != null) {
      throw mixed();
    }
    return new Literal(parts.months(), DataType.INTERVAL_MONTHS);
  }

  public static AnabranchException mixed() {
    return SqlState.NOT_SUPPORTED.error(
        "An interval of both months and days or less is supported only where it is added to or taken from a time. Use two intervals.");
  }

  private static AnabranchException invalid(String text) {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not an interval. Write INTERVAL '3' DAY, INTERVAL '1:30' HOUR TO MINUTE or INTERVAL '2 hours'.",
        text);
  }
}

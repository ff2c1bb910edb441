package dev.anabranch.compiler.validate;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.cast.IntervalParser;
import dev.anabranch.engine.function.scalar.IntervalFunctions;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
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
      Pattern.compile("([-+]?)((?:\\d{1,20}[- :]){1,3}\\d{1,20}(?:\\.\\d{1,20})?)");
  private static final List<String> FIELD_UNITS =
      List.of("year", "month", "day", "hour", "minute", "second");

  private Intervals() {}

  public static boolean isLiteral(SqlNode node) {
    return node instanceof SqlIntervalLiteral
        || (node instanceof SqlUnknownLiteral tagged && tagged.tag.equals("INTERVAL"));
  }

  public static Literal of(SqlLiteral literal) {
    if (literal instanceof SqlUnknownLiteral tagged) {
      return of(tagged.getValue());
    }
    SqlIntervalLiteral.IntervalValue value =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    return of(value.getIntervalLiteral(), value.getIntervalQualifier(), value.getSign());
  }

  public static Literal of(String text) {
    return Literals.ofScalar(IntervalParser.parse(text));
  }

  /**
   * Text such as {@code 1 02:30} with a qualifier such as {@code DAY TO MINUTE}. What is below its
   * last unit is dropped.
   */
  public static Literal of(String text, SqlIntervalQualifier qualifier, int sign) {
    CalendarUnit last = lastUnit(qualifier);
    Interval value = IntervalParser.parse(withUnits(text.strip(), qualifier), last);
    if (FIELD_UNITS.contains(Names.fold(last.name())) && last != CalendarUnit.SECOND) {
      value = IntervalFunctions.truncate(value, last);
    }
    value = value.times(sign);
    return new Literal(value, last.months() > 0 ? one(qualifier).type() : value.type());
  }

  /** The text with a unit after each number, if it has one for each of the qualifier's fields. */
  private static String withUnits(String text, SqlIntervalQualifier qualifier) {
    Matcher matcher = FIELDS.matcher(text);
    int start = FIELD_UNITS.indexOf(Names.fold(firstUnit(qualifier).name()));
    int count = FIELD_UNITS.indexOf(Names.fold(lastUnit(qualifier).name())) - start + 1;
    if (!matcher.matches() || matcher.group(2).split("[- :]", -1).length != count) {
      return text;
    }
    String[] fields = matcher.group(2).split("[- :]", -1);
    StringBuilder terms = new StringBuilder();
    for (int i = 0; i < count; i++) {
      String unit = FIELD_UNITS.get(start + i);
      if (i > 0
          && Double.parseDouble(fields[i])
              >= (unit.equals("month") ? 12 : unit.equals("hour") ? 24 : 60)) {
        throw SqlState.INVALID_DATETIME.error(
            "'%s' is not an interval: %s is too many %ss.", text, fields[i], unit);
      }
      terms.append(' ').append(matcher.group(1)).append(fields[i]).append(unit);
    }
    return terms.toString();
  }

  /** One of a qualifier's first unit. */
  public static Literal one(SqlIntervalQualifier qualifier) {
    return of("1 " + firstUnit(qualifier));
  }

  private static CalendarUnit firstUnit(SqlIntervalQualifier qualifier) {
    return CalendarUnit.of(
        qualifier.timeFrameName != null
            ? qualifier.timeFrameName
            : qualifier.getStartUnit().name());
  }

  public static CalendarUnit lastUnit(SqlIntervalQualifier qualifier) {
    TimeUnit last = qualifier.getEndUnit();
    return last == null ? firstUnit(qualifier) : CalendarUnit.of(last.name());
  }
}

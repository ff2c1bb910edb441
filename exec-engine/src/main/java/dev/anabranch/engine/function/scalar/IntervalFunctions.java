package dev.anabranch.engine.function.scalar;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.IntervalParser;
import java.time.Duration;
import java.time.Period;

/** The parts of an interval's text, for the planner, which moves a time by each in turn. */
public final class IntervalFunctions {
  public static final String MONTHS_IN = "months in";
  public static final String DAYS_IN = "days in";
  public static final String TIME_IN = "time in";

  private IntervalFunctions() {}

  static void declare(Family family) {
    family
        .scalar(MONTHS_IN, "")
        .row("varchar -> months", row -> requireNonNullElse(parts(row).months(), Period.ZERO));
    family
        .scalar(DAYS_IN, "")
        .row("varchar -> interval", row -> requireNonNullElse(parts(row).days(), Duration.ZERO));
    family
        .scalar(TIME_IN, "")
        .row("varchar -> interval", row -> requireNonNullElse(parts(row).time(), Duration.ZERO));
  }

  private static IntervalParser.Parts parts(Row row) {
    return row.prepared(row.string(0), IntervalParser.Parts.class, IntervalParser::parts);
  }
}

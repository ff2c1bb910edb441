package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.optimize.Estimate.Spread;
import dev.anabranch.compiler.rewrite.ComparisonNormalizer;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Guesses the share of rows that pass a condition, taking values as evenly spread and independent.
 */
final class Selectivity {
  private static final double UNKNOWN = 0.3;
  private static final double PATTERN = 0.1;

  private Selectivity() {}

  /** Each condition on one column narrows that column, so the two ends of a range combine. */
  static Estimate filter(Estimate input, Expr condition) {
    Map<Column, Spread> narrowed = new HashMap<>();
    double rows = input.rows();
    for (Expr part : Exprs.conjuncts(condition)) {
      Estimate sofar =
          new Estimate(
              rows,
              input.unfilteredRows(),
              c -> narrowed.containsKey(c) ? narrowed.get(c) : input.spread(c));
      double share = of(part, sofar);
      Set<Column> columns = Exprs.columns(part);
      if (columns.size() == 1) {
        Column column = columns.iterator().next();
        narrowed.put(column, narrow(sofar.spread(column), part, share));
      }
      rows *= share;
    }
    return new Estimate(
        rows,
        input.unfilteredRows(),
        c -> narrowed.containsKey(c) ? narrowed.get(c) : input.spread(c));
  }

  private static Spread narrow(Spread spread, Expr condition, double share) {
    double min = spread.min();
    double max = spread.max();
    if (condition instanceof Expr.Call call
        && ComparisonNormalizer.isComparison(call)
        && !Double.isNaN(number(call.arguments().get(1)))
        && call.arguments().get(0) instanceof Column) {
      double value = number(call.arguments().get(1));
      min = call.function().startsWith(">") ? Math.max(min, value) : min;
      max =
          call.function().equals("<") || call.function().equals("<=") ? Math.min(max, value) : max;
    }
    return new Spread(Math.max(1, spread.domain() * share), 0, min, max);
  }

  static double of(Expr condition, Estimate input) {
    if (condition instanceof Expr.And) {
      return filter(new Estimate(1e12, 1e12, input::spread), condition).rows() / 1e12;
    } else if (condition instanceof Expr.Or) {
      double missed = 1;
      for (Expr part : condition.arguments()) {
        missed *= 1 - of(part, input);
      }
      return 1 - missed;
    } else if (condition instanceof Expr.In in) {
      return Math.min(1, in.constants().size() * equalToOne(in.value(), input));
    } else if (condition instanceof Expr.Call call && !call.arguments().isEmpty()) {
      Expr first = call.arguments().get(0);
      return switch (call.function()) {
        case "not" -> Math.max(PATTERN, 1 - of(first, input));
        case "is null" -> Math.max(0.01, input.spread(first).nullFraction());
        case "is not null" -> 1 - input.spread(first).nullFraction();
        case "=", "is not distinct from" -> equal(first, call.arguments().get(1), input);
        case "<>" -> Math.max(UNKNOWN, 1 - equal(first, call.arguments().get(1), input));
        case "<", "<=", ">", ">=" -> range(call, input.spread(first));
        case "like", "ilike" -> PATTERN;
        default -> UNKNOWN;
      };
    }
    return condition.equals(Exprs.TRUE) ? 1 : UNKNOWN;
  }

  private static double equal(Expr left, Expr right, Estimate input) {
    return Exprs.columns(right).isEmpty()
        ? equalToOne(left, input)
        : 1 / Math.max(input.spread(left).domain(), input.spread(right).domain());
  }

  /** A function compared with a constant, such as {@code year(d)}, usually has few values. */
  private static double equalToOne(Expr value, Estimate input) {
    double share = 1 / input.spread(value).domain();
    return value instanceof Column || value instanceof Expr.Cast
        ? share
        : Math.max(share, PATTERN / 2);
  }

  private static double range(Expr.Call call, Spread spread) {
    double value = number(call.arguments().get(1));
    double below = (value - spread.min()) / (spread.max() - spread.min());
    if (!Double.isFinite(below)) {
      return UNKNOWN;
    }
    double share = call.function().startsWith("<") ? below : 1 - below;
    double boundary = call.function().endsWith("=") ? 1 / spread.domain() : 0;
    return Math.max(1 / spread.domain(), Math.min(1, share + boundary));
  }

  /** A literal's place on the number line, or NaN. */
  static double number(Expr value) {
    return value instanceof Expr.Literal literal ? position(literal.value()) : Double.NaN;
  }

  static double position(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    } else if (value instanceof LocalDate date) {
      return (double) date.toEpochDay() * Micros.PER_DAY;
    } else if (value instanceof LocalDateTime time) {
      return (double) Micros.of(time);
    }
    return value instanceof Instant instant ? (double) Micros.of(instant) : Double.NaN;
  }
}

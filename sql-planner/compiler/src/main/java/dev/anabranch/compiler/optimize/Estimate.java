package dev.anabranch.compiler.optimize;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A guess at a plan's output. A column is looked at only when asked about, as that may read a file.
 */
final class Estimate {
  /**
   * A guess at a column.
   *
   * @param domain how many values it draws from; filters on other columns do not shrink it, which
   *     is what makes a join with a filtered table selective
   * @param min on the number line, or NaN; so is {@code max}
   */
  record Spread(double domain, double nullFraction, double min, double max) {
    static Spread of(double domain) {
      return new Spread(Math.max(1, domain), 0, Double.NaN, Double.NaN);
    }

    Spread withDomain(double other) {
      return new Spread(Math.max(1, other), nullFraction, min, max);
    }
  }

  private final double rows;
  private final double unfilteredRows;
  private final Function<Column, Spread> lookup;
  private final Map<Column, Spread> known = new HashMap<>();

  Estimate(double rows, double unfilteredRows, Function<Column, Spread> lookup) {
    this.rows = Math.max(1, rows);
    this.unfilteredRows = Math.max(this.rows, unfilteredRows);
    this.lookup = lookup;
  }

  double rows() {
    return rows;
  }

  /** The rows before any filter: a bound on the combinations of values that a key can have. */
  double unfilteredRows() {
    return unfilteredRows;
  }

  Estimate withRows(double other) {
    return new Estimate(other, unfilteredRows, this::spread);
  }

  Spread spread(Expr value) {
    if (value instanceof Column column) {
      Spread spread = known.get(column);
      if (spread == null) {
        spread = lookup.apply(column);
        known.put(column, spread);
      }
      return spread;
    } else if (value instanceof Expr.Cast cast
        && cast.type().kind().isNumeric()
        && cast.value().type().kind().isNumeric()) {
      return spread(cast.value());
    }
    double combinations = 1;
    for (Column column : Exprs.columns(value)) {
      combinations *= spread(column).domain();
    }
    return Spread.of(Math.min(combinations, unfilteredRows));
  }
}

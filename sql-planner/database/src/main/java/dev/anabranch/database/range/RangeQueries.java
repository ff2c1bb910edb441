package dev.anabranch.database.range;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The small queries that build ranges and test rows against them. */
public final class RangeQueries {
  private static final int MAX_LISTED_VALUES = 1000;
  private static final int CONDITIONS_PER_QUERY = 256;

  private RangeQueries() {}

  /**
   * A condition that {@code value} is among the values of {@code candidate} in {@code rows}. It is
   * an {@code IN} list or, if there are too many, a wider test against their minimum and maximum.
   */
  public static Expr among(Expr value, Plan rows, Expr candidate, QueryContext context) {
    Plan all = Cells.select(rows, List.of(candidate));
    Column column = all.columns().get(0);
    Plan known = new Plan.Filter(all, Exprs.test("is not null", column));
    List<Object> values =
        first(MAX_LISTED_VALUES + 1, new Plan.Aggregate(known, List.of(column), List.of()), context)
            .stream()
            .map(row -> requireNonNull(row.get(0)))
            .toList();
    if (values.size() <= MAX_LISTED_VALUES) {
      return values.isEmpty() ? Exprs.FALSE : new Expr.In(value, values, false);
    }
    List<AggregateCall> ends =
        Stream.of("min", "max").map(end -> AggregateCall.of(column.fresh(), end, column)).toList();
    List<@Nullable Object> bounds =
        first(1, new Plan.Aggregate(known, List.of(), ends), context).get(0);
    return Exprs.and(
        Exprs.test(">=", value, new Expr.Literal(bounds.get(0), value.type())),
        Exprs.test("<=", value, new Expr.Literal(bounds.get(1), value.type())));
  }

  public static List<List<@Nullable Object>> first(long count, Plan plan, QueryContext context) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (BatchStream batches =
        context.run(new Plan.Limit(plan, Literals.bigint(0), Literals.bigint(count)))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(batch.row(row));
        }
      }
    }
    return rows;
  }

  /** For each condition, whether some row meets it. */
  public static List<Boolean> anyMatch(Plan rows, List<Expr> conditions, QueryContext context) {
    List<Boolean> met = new ArrayList<>();
    // Each condition is a column, and a batch of very many would outgrow a small memory limit.
    for (int start = 0; start < conditions.size(); start += CONDITIONS_PER_QUERY) {
      int end = Math.min(conditions.size(), start + CONDITIONS_PER_QUERY);
      Plan flags = Cells.select(rows, conditions.subList(start, end));
      List<AggregateCall> counts = new ArrayList<>();
      for (Column flag : flags.columns()) {
        Column count = new Column("count", DataType.BIGINT);
        counts.add(new AggregateCall(count, "count", List.of(), false, flag, List.of()));
      }
      first(1, new Plan.Aggregate(flags, List.of(), counts), context)
          .get(0)
          .forEach(count -> met.add(!Long.valueOf(0).equals(count)));
    }
    return met;
  }
}

package dev.anabranch.database.merge.table;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the small queries on which a merge bases its decisions. */
public final class MergeQueries {
  private static final int SAMPLE_ROWS = 3;

  private MergeQueries() {}

  /**
   * Only for the rows of a {@link dev.anabranch.storage.delta.TableDelta}, whose estimate is exact.
   */
  public static boolean isEmpty(RowSource changedRows) {
    return changedRows.estimatedRows() == 0;
  }

  public static boolean hasRows(Plan plan, QueryContext context) {
    try (BatchStream batches = context.run(limit(plan, 1))) {
      return batches.next() != null;
    }
  }

  /** The total of a column of whole numbers; 0 if there is no row. */
  static long sum(Plan plan, Column column, QueryContext context) {
    Column total =
        new Column("total", Functions.resolve("sum", List.of(column.type())).returnType());
    Plan summed =
        new Plan.Aggregate(plan, List.of(), List.of(AggregateCall.of(total, "sum", column)));
    try (BatchStream batches = context.run(summed)) {
      return requireNonNull(batches.next()).row(0).get(0) instanceof Number number
          ? number.longValue()
          : 0;
    }
  }

  /** The first few rows as text for an error message; empty if there is no row. */
  public static Optional<String> sample(Plan plan, QueryContext context) {
    List<String> rows = new ArrayList<>();
    List<Plan.SortKey> order =
        plan.columns().stream().map(column -> new Plan.SortKey(column, false, false)).toList();
    try (BatchStream batches = context.run(limit(new Plan.Sort(plan, order), SAMPLE_ROWS + 1))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(
              rows.size() == SAMPLE_ROWS
                  ? "and more"
                  : TableRows.describe(plan.columns(), batch.columns(), row, context.evaluation()));
        }
      }
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", rows));
  }

  private static Plan limit(Plan plan, long count) {
    return new Plan.Limit(
        plan, new Expr.Literal(0L, DataType.BIGINT), new Expr.Literal(count, DataType.BIGINT));
  }
}

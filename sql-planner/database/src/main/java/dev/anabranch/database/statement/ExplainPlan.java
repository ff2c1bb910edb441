package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;

/** {@code EXPLAIN [ANALYZE]}: a row for each line of the plan. */
public record ExplainPlan<C extends PlanContext>(Explainable<? super C> statement, boolean analyze)
    implements Statement<C> {
  private static final List<Field> FIELDS = List.of(new Field("plan", DataType.VARCHAR));

  public static <C extends PlanContext> ExplainPlan<C> of(
      Statement<? super C> statement, boolean analyze) {
    if (statement instanceof Explainable<? super C> explainable) {
      return new ExplainPlan<>(explainable, analyze);
    }
    throw SqlState.NOT_SUPPORTED.error(
        "EXPLAIN of this statement is not supported. It takes a query, INSERT, UPDATE, DELETE, MERGE INTO or CREATE TABLE AS.");
  }

  @Override
  public Result run(C context) {
    List<String> lines =
        analyze ? analyze(context) : context.explain(context.optimize(statement.plan(context)));
    return Result.query(ResultStream.of(FIELDS, lines.stream().map(List::of).toList()));
  }

  /** Really runs the statement. A write may take several plans, or none. */
  private List<String> analyze(C context) {
    List<String> lines = new ArrayList<>();
    context.analyzeTo(lines::addAll);
    Result result = statement.run(context);
    if (result.rows() == null) {
      lines.add("Rows changed: " + result.updateCount());
      return lines;
    }
    try (BatchStream rows = result.rows().batches()) {
      while (rows.next() != null) {
        context.evaluation().cancellation().check();
      }
    }
    return lines;
  }

  @Override
  public List<ResultColumn> describe(C context) {
    statement.describe(context);
    return FIELDS.stream().map(ResultColumn::of).toList();
  }
}

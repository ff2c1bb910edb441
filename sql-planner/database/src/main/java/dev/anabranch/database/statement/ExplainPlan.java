package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.explain.Explain;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;

/** {@code EXPLAIN [ANALYZE]}: a row for each line of the plan. */
public record ExplainPlan(Explainable statement, boolean analyze) implements Statement {
  private static final List<Field> FIELDS = List.of(new Field("plan", DataType.VARCHAR));

  public static ExplainPlan of(Statement statement, boolean analyze) {
    if (statement instanceof Explainable explainable) {
      return new ExplainPlan(explainable, analyze);
    }
    throw SqlState.NOT_SUPPORTED.error(
        "EXPLAIN of this statement is not supported. It takes a query, INSERT, UPDATE, DELETE, MERGE INTO or CREATE TABLE AS.");
  }

  @Override
  public Result run(Run run) {
    List<String> lines =
        analyze ? analyze(run) : Explain.text(run.optimize(statement.plan(run)), run.execution());
    return Result.query(ResultStream.of(FIELDS, lines.stream().map(List::of).toList()));
  }

  /** Really runs the statement. A write may take several plans, or none. */
  private List<String> analyze(Run run) {
    List<String> lines = new ArrayList<>();
    run.analyzeTo(lines::addAll);
    Result result = statement.run(run);
    if (result.rows() == null) {
      lines.add("Rows changed: " + result.updateCount());
      return lines;
    }
    try (BatchStream rows = result.rows().batches()) {
      while (rows.next() != null) {
        run.evaluation().cancellation().check();
      }
    }
    return lines;
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    statement.describe(run);
    return FIELDS.stream().map(ResultColumn::of).toList();
  }
}

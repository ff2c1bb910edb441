package dev.anabranch.planner.statement;

import dev.anabranch.engine.explain.Explain;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.Result;
import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.planner.result.Rows;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** {@code EXPLAIN [ANALYZE]}: a row for each line of the plan. */
public record ExplainPlan(Statement statement, boolean analyze) implements Statement {
  private static final List<Field> FIELDS = List.of(new Field("plan", DataType.VARCHAR));

  @Override
  public Result run(Run run) {
    Plan plan = run.optimize(statement.plan(run));
    List<String> lines =
        analyze
            ? Explain.analyze(run.workspace().engine(), plan, run.execution())
            : Explain.text(plan, run.execution());
    return Result.query(Rows.of(FIELDS, lines.stream().map(List::of).toList()));
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    statement.describe(run);
    return FIELDS.stream().map(ResultColumn::of).toList();
  }
}

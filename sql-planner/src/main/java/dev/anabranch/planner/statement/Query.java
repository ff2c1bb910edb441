package dev.anabranch.planner.statement;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.resolve.Lookups;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.Result;
import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.planner.result.Rows;
import dev.anabranch.planner.translate.BoundQuery;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A query. It keeps its plan for as long as its tables and its parameters stay the same. */
public final class Query implements Statement {
  private final SqlNode query;
  private @Nullable Planned planned;

  private record Planned(
      List<Object> key, Lookups lookups, Plan plan, List<ResultColumn> columns) {}

  public Query(SqlNode query) {
    this.query = query;
  }

  @Override
  public Result run(Run run) {
    List<Object> key = keyOf(run);
    if (planned == null
        || !planned.key().equals(key)
        || !planned.lookups().holdIn(run.transaction())) {
      BoundQuery bound = run.binder().bind(query);
      planned = new Planned(key, run.lookups(), run.optimize(bound.plan()), bound.columns());
    }
    return Result.query(
        new Rows(planned.columns(), run.workspace().engine().run(planned.plan(), run.execution())));
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    return run.binder().bind(query).columns();
  }

  @Override
  public Plan plan(Run run) {
    return run.binder().bind(query).plan();
  }

  /** All that a plan depends on, other than the catalog. Parameters are planned as literals. */
  private static List<Object> keyOf(Run run) {
    return List.of(run.position().ref(), run.position().schema(), run.evaluation().parameters());
  }
}

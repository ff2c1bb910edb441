package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import java.util.List;

/** A query, with its plans. */
public final class QueryStatement implements Explainable<PlanContext> {
  private final ParsedQuery query;
  private final PlanCache<Planned> plans = new PlanCache<>();

  /** {@code catalog} is what the columns call the connection's ref. */
  private record Planned(Plan plan, List<ResultColumn> columns, String catalog) {
    List<ResultColumn> columnsIn(String current) {
      return catalog.equals(current)
          ? columns
          : columns.stream().map(column -> column.inCatalog(current)).toList();
    }
  }

  public QueryStatement(ParsedQuery query) {
    this.query = query;
  }

  @Override
  public Result run(PlanContext context) {
    PlanCache.Bound<Planned> bound = plans.get(context, null, this::optimized);
    return Result.query(
        new ResultStream(
            bound.plan().columnsIn(context.evaluation().catalog()),
            bound.context().start(bound.plan().plan())));
  }

  private Planned optimized(PlanContext context) {
    BoundQuery bound = context.binder().bind(query);
    return new Planned(
        context.optimize(bound.plan()), bound.columns(), context.evaluation().catalog());
  }

  @Override
  public List<ResultColumn> describe(PlanContext context) {
    return context.binder().bind(query).columns();
  }

  @Override
  public Plan plan(PlanContext context) {
    return context.binder().bind(query).plan();
  }
}

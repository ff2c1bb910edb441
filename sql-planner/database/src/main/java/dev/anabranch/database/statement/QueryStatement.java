package dev.anabranch.database.statement;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;

/** A query, with its plans. */
public final class QueryStatement implements Explainable<PlanContext> {
  private final ParsedQuery query;
  private final PlanCache<Planned> plans = new PlanCache<>();

  /**
   * @param catalog what the columns call the connection's ref
   * @param stateful whether it draws values or locks rows, and so must not wait for its reader
   */
  private record Planned(Plan plan, List<ResultColumn> columns, String catalog, boolean stateful) {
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
    List<ResultColumn> columns = bound.plan().columnsIn(context.evaluation().catalog());
    BatchStream rows = bound.context().startQuery(bound.plan().plan());
    if (bound.plan().stateful()) {
      rows = context.keepRows(Batches.types(bound.plan().plan().columns())).drain(rows);
    }
    return Result.query(new ResultStream(columns, rows));
  }

  private Planned optimized(PlanContext context) {
    BoundQuery bound = context.binder().bind(query);
    return new Planned(
        context.optimize(bound.plan()),
        bound.columns(),
        context.evaluation().catalog(),
        Plans.isStateful(bound.plan()));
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

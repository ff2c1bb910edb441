package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query, with its plan cache. A plan is reused while the query's tables are unchanged. The first
 * execution gets a custom plan, with its parameters as literals. When other values arrive, it tries
 * to build one generic plan for all values.
 */
public final class QueryStatement implements Explainable<PlanContext> {
  private final ParsedQuery query;
  private @Nullable CachedPlan last;
  private @Nullable CachedPlan general;
  private boolean needsValues;

  public QueryStatement(ParsedQuery query) {
    this.query = query;
  }

  @Override
  public Result run(PlanContext context) {
    if (general != null && general.serves(context)) {
      return general.run(context);
    }
    if (last == null || !last.serves(context)) {
      boolean onlyValuesDiffer = last != null && last.holdsIn(context);
      last = CachedPlan.forValues(query, context);
      if (onlyValuesDiffer && !needsValues && (general == null || !general.holdsIn(context))) {
        general = CachedPlan.forTypes(query, context, last.columns());
        needsValues = general == null;
      }
    }
    return last.run(context);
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

package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query. It keeps its plan while its tables stay the same. The first values of its parameters are
 * planned as literals; when others come, it tries for one plan that serves them all.
 */
public final class QueryStatement implements Explainable {
  private final ParsedQuery query;
  private @Nullable KeptPlan last;
  private @Nullable KeptPlan general;
  private boolean needsValues;

  public QueryStatement(ParsedQuery query) {
    this.query = query;
  }

  @Override
  public Result run(Run run) {
    if (general != null && general.serves(run)) {
      return general.run(run);
    }
    if (last == null || !last.serves(run)) {
      boolean onlyValuesDiffer = last != null && last.holdsIn(run);
      last = KeptPlan.forValues(query, run);
      if (onlyValuesDiffer && !needsValues && (general == null || !general.holdsIn(run))) {
        general = KeptPlan.forTypes(query, run, last.columns());
        needsValues = general == null;
      }
    }
    return last.run(run);
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    return run.binder().bind(query).columns();
  }

  @Override
  public Plan plan(Run run) {
    return run.binder().bind(query).plan();
  }
}

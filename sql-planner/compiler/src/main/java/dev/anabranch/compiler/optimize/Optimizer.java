package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Plan;

/** The passes, in order. Each runs once, so planning always ends. */
public final class Optimizer {
  private Optimizer() {}

  /** A plan with the same columns and rows. It stays valid for other parameters and times. */
  public static Plan optimize(Plan plan, EvaluationContext context) {
    Simplifier simplifier = new Simplifier(context);
    FilterPushdown pushdown = new FilterPushdown(simplifier);

    Plan result = Normalizer.normalize(plan, simplifier);
    result = pushdown.apply(result);
    if (Plans.contains(result, Plans::isLateral)) {
      result = pushdown.apply(new Decorrelator(pushdown).apply(result));
    }
    if (Plans.contains(result, Plan.Join.class::isInstance)) {
      result = new LimitPushdown(simplifier).apply(result);
      result =
          JoinKeys.extract(new JoinReorderer(simplifier, context.cancellation()).apply(result));
    }
    result = ColumnPruner.prune(result, plan.columns());
    Plan cheaper =
        new LateMaterializer(simplifier)
            .apply(AggregateRewriter.apply(RollupCascade.apply(result)));
    return cheaper == result ? result : ColumnPruner.prune(cheaper, plan.columns());
  }
}

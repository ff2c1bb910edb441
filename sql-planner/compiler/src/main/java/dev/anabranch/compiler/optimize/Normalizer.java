package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings a plan into the one form that the other passes expect: expressions simplified, a join's
 * whole condition in its filter, and a join lateral only if its right side reads its left.
 *
 * <pre>
 * SELECT * FROM t WHERE x &gt; 1 + 1 + (SELECT max(y) FROM u)
 *
 * Filter(x &gt; 1 + 1 + max, Lateral single(t, Aggregate(max, u)))
 *   =&gt;  Filter(x &gt; 2 + max, Join inner(t, Aggregate(max, u)))
 * </pre>
 */
final class Normalizer {
  private Normalizer() {}

  static Plan normalize(Plan plan, Simplifier simplifier) {
    Plan result = Plans.mapInputs(plan, input -> normalize(input, simplifier));
    if (result instanceof Plan.Join join) {
      result = normalize(join);
    }
    return result.mapExpressions(simplifier::simplify);
  }

  private static Plan normalize(Plan.Join join) {
    List<Expr> conditions = new ArrayList<>();
    join.keys()
        .forEach(
            key ->
                conditions.add(new Equality(key.left(), key.right(), key.nullsMatch()).toExpr()));
    conditions.add(join.filter());
    boolean lateral =
        Plans.isLateral(join) && !Plans.readAmong(join.right(), join.left().columns()).isEmpty();
    JoinKind kind = join.kind();
    if (kind == JoinKind.SINGLE && Plans.hasExactlyOneRow(join.right())) {
      kind = Exprs.and(conditions).equals(Exprs.TRUE) ? JoinKind.INNER : JoinKind.LEFT;
    }
    return new Plan.Join(
        kind,
        join.left(),
        join.right(),
        List.of(),
        Exprs.and(conditions),
        join.mark(),
        lateral ? JoinMethod.LATERAL : JoinMethod.BUILD_RIGHT);
  }
}

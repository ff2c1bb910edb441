package dev.anabranch.compiler.optimize;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.SortKey;
import java.util.List;
import java.util.Map;

/**
 * A correlated subquery taken apart. For one outer row, its rows are those of {@code plan} that
 * pass {@code conditions}, in {@code order}. Only the conditions and {@code computed} read the
 * outer row.
 *
 * @param computed the subquery's columns that {@code plan} lacks
 */
record Lifted(Plan plan, List<Expr> conditions, Map<Column, Expr> computed, List<SortKey> order) {
  static Lifted of(Plan plan, List<Expr> conditions) {
    return new Lifted(plan, conditions, Map.of(), List.of());
  }

  Lifted withPlan(Plan other) {
    return new Lifted(other, conditions, computed, order);
  }

  Lifted withOrder(List<SortKey> keys) {
    return new Lifted(plan, conditions, computed, keys);
  }

  /** An expression over the subquery's columns, as one over the plan's and the outer row's. */
  Expr resolve(Expr expression) {
    return Exprs.substitute(expression, computed);
  }
}

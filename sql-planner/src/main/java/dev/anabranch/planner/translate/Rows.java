package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.validate.Target;
import org.apache.calcite.sql.SqlNode;

/**
 * A growing plan and the names of its columns, for statements that compose their own queries. An
 * expression with a subquery adds a join, so ask for the {@link #plan} after binding.
 */
public interface Rows {
  Plan plan();

  /** The same names over a plan that still has their columns. */
  Rows over(Plan plan);

  /** Both sides' names, over an inner, left or full join; {@code on} may hold subqueries. */
  Rows join(Plan.JoinKind kind, Rows right, SqlNode on);

  /** A boolean, which will be used only on rows where {@code guard} is true. */
  Expr condition(SqlNode condition, Expr guard);

  /** A value of the target's type, which will be used only on rows where {@code guard} is true. */
  Expr assign(SqlNode value, Target target, Expr guard);
}

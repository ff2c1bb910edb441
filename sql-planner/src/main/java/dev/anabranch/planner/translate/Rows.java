package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.planner.translate.expression.Expressions;
import dev.anabranch.planner.translate.scope.Environment;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.validate.FromNames;
import dev.anabranch.planner.validate.Target;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/**
 * A growing plan and the names of its columns, for statements that compose their own queries. An
 * expression with a subquery adds a join, so ask for the {@link #plan} after binding.
 */
public final class Rows {
  private final FromNames names;
  private final Environment environment;
  private Plan plan;

  Rows(FromItem item, Environment environment) {
    this.plan = item.plan();
    this.names = item.names();
    this.environment = environment;
  }

  public Plan plan() {
    return plan;
  }

  /** The same names over a plan that still has their columns. */
  public Rows over(Plan other) {
    return new Rows(new FromItem(other, names), environment);
  }

  /** Both sides' names, over an inner, left or full join; {@code on} may hold subqueries. */
  public Rows join(JoinKind kind, Rows right, SqlNode on) {
    FromItem left = new FromItem(plan, names);
    FromItem other = new FromItem(right.plan, right.names);
    return new Rows(Joins.on(kind, left, other, on, environment), environment);
  }

  /** A boolean, which will be used only on rows where {@code guard} is true. */
  public Expr condition(SqlNode condition, Expr guard) {
    return bind("WHERE", guard, scope -> Expressions.condition(scope.validate(condition), scope));
  }

  /** A value of the target's type, which will be used only on rows where {@code guard} is true. */
  public Expr assign(SqlNode value, Target target, Expr guard) {
    return bind("a column's new value", guard, scope -> Expressions.assign(value, target, scope));
  }

  private Expr bind(String clause, Expr guard, Function<Scope, Expr> binding) {
    Scope scope = Scope.of(environment, names, clause).where("is true", guard);
    Expr value = binding.apply(scope);
    plan = scope.prepare(plan);
    return value;
  }
}

package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import java.util.function.Function;

/**
 * A plan under construction and the names of its columns, for statements that compose their own
 * queries. An expression with a subquery adds a join, so ask for the {@link #plan} after binding.
 */
public final class PlanBuilder {
  private final FromNames names;
  private final Environment environment;
  private Plan plan;

  PlanBuilder(FromItem item, Environment environment) {
    this.plan = item.plan();
    this.names = item.names();
    this.environment = environment;
  }

  public Plan plan() {
    return plan;
  }

  /** The same names over a plan that still has their columns. */
  public PlanBuilder over(Plan other) {
    return new PlanBuilder(new FromItem(other, names), environment);
  }

  /** Both sides' names, over an inner, left or full join; {@code on} may hold subqueries. */
  public PlanBuilder join(JoinKind kind, PlanBuilder right, ParsedExpression on) {
    FromItem left = new FromItem(plan, names);
    FromItem other = new FromItem(right.plan, right.names);
    return new PlanBuilder(Joins.on(kind, left, other, on.node(), environment), environment);
  }

  /** A boolean, which will be used only on rows where {@code guard} is true. */
  public Expr condition(ParsedExpression condition, Expr guard) {
    return bind(
        "WHERE", guard, scope -> Expressions.condition(scope.validate(condition.node()), scope));
  }

  /** A value of the target's type, which will be used only on rows where {@code guard} is true. */
  public Expr assign(ParsedExpression value, Target target, Expr guard) {
    return bind(
        "a column's new value", guard, scope -> Expressions.assign(value.node(), target, scope));
  }

  private Expr bind(String clause, Expr guard, Function<ExpressionScope, Expr> binding) {
    ExpressionScope scope = ExpressionScope.of(environment, names, clause).where("is true", guard);
    Expr value = binding.apply(scope);
    plan = scope.prepare(plan);
    return value;
  }
}

package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Steps;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A clause's condition. Conjuncts without subqueries run first, so the subqueries see fewer rows
 * and cannot fail on rows that are filtered out.
 *
 * @param plain what needs only the input's columns
 */
record FilterClause(Expr plain, List<Dependent> dependents) {
  /** A conjunct and the steps that bring in its subqueries. */
  record Dependent(List<Steps.Step> steps, Expr condition) {}

  private static final FilterClause NONE = new FilterClause(Exprs.TRUE, List.of());

  /** The condition of a join, as it was parsed. */
  static FilterClause on(@Nullable SqlNode condition, FromNames names, Environment environment) {
    if (condition == null) {
      return NONE;
    }
    ExpressionScope scope = ExpressionScope.of(environment, names, "ON");
    return bind(scope.validate(condition), scope);
  }

  static FilterClause bind(@Nullable SqlNode condition, ExpressionScope scope) {
    if (condition == null) {
      return NONE;
    }
    List<Expr> plain = new ArrayList<>();
    List<Dependent> dependents = new ArrayList<>();
    for (SqlNode conjunct : SqlNodes.flatten(condition, SqlKind.AND)) {
      Expr test = Expressions.condition(conjunct, scope);
      List<Steps.Step> steps = scope.requireSteps().take();
      if (steps.isEmpty()) {
        plain.add(test);
      } else {
        dependents.add(new Dependent(steps, test));
      }
    }
    return new FilterClause(Exprs.and(plain), dependents);
  }

  Plan applyTo(Plan input) {
    return applyDependentsTo(plain.equals(Exprs.TRUE) ? input : new Plan.Filter(input, plain));
  }

  Plan applyDependentsTo(Plan input) {
    Plan plan = input;
    for (Dependent dependent : dependents) {
      plan = new Plan.Filter(Steps.apply(dependent.steps(), plan), dependent.condition());
    }
    return plan;
  }
}

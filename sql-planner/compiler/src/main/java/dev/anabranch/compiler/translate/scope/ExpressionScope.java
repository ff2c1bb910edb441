package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The context in which an expression is translated.
 *
 * @param clause the clause's name in error messages
 * @param steps collects the joins for subqueries; null where subqueries are not allowed
 * @param grouping present where aggregates may be called
 * @param windows present where window functions may be called
 */
public record ExpressionScope(
    Environment environment,
    FromNames names,
    String clause,
    @Nullable Steps steps,
    @Nullable Grouping grouping,
    @Nullable Windows windows,
    Guard guard) {

  /** Nested {@code BETWEEN}s and their like would otherwise double an expression at every level. */
  private static final int LARGEST_REPEATED = 50_000;

  /** A scope before any grouping, with its own steps. */
  public static ExpressionScope of(Environment environment, FromNames names, String clause) {
    return new ExpressionScope(
        environment, names, clause, new Steps(environment), null, null, Guard.NONE);
  }

  public static ExpressionScope withoutSubqueries(
      Environment environment, FromNames names, String clause) {
    return new ExpressionScope(environment, names, clause, null, null, null, Guard.NONE);
  }

  public ExpressionScope in(String otherClause) {
    return new ExpressionScope(environment, names, otherClause, steps, grouping, windows, guard);
  }

  public ExpressionScope with(Grouping groups, @Nullable Windows windowCalls) {
    return new ExpressionScope(environment, names, clause, steps, groups, windowCalls, guard);
  }

  /**
   * This scope, restricted to the rows where a test such as {@code is true} holds for the value.
   */
  public ExpressionScope where(String test, Expr value) {
    return new ExpressionScope(
        environment, names, clause, steps, grouping, windows, guard.and(test, value));
  }

  /** An expression as it was parsed, validated here. A lone literal has nothing to validate. */
  public SqlNode validate(SqlNode value) {
    return SqlNodes.isLiteralOrParameter(value)
        ? value
        : environment.validator().value(value, environment.scopeOf(names));
  }

  public Conversions conversions() {
    return environment.conversions();
  }

  public Steps requireSteps() {
    if (steps == null) {
      throw SqlState.NOT_SUPPORTED.error("A subquery in %s is not supported.", clause);
    }
    return steps;
  }

  /**
   * Completes an expression: types a bare {@code ?} and, after grouping, refers to the grouping
   * keys.
   */
  public Expr finish(Expr value) {
    Expr typed = conversions().withDefaultType(value);
    return grouping == null ? typed : grouping.replaceKeys(typed);
  }

  public Column column(Expr value) {
    return requireSteps().column(finish(value));
  }

  /** A value that is the same each time that an expression repeats it. */
  public Expr repeatable(Expr value) {
    if (budgetAfter(value, LARGEST_REPEATED) < 0) {
      throw SqlState.TOO_COMPLEX.error(
          "The left side of a BETWEEN, IN or CASE is too large. Compute it in a subquery.");
    }
    return steps == null || Functions.isDeterministic(value)
        ? value
        : column(Guard.protect(guard.condition(), value));
  }

  private static int budgetAfter(Expr value, int budget) {
    int left = budget - 1;
    for (int i = 0; left >= 0 && i < value.arguments().size(); i++) {
      left = budgetAfter(value.arguments().get(i), left);
    }
    return left;
  }

  /** The input, with the projections and joins that this scope's expressions need. */
  public Plan prepare(Plan input) {
    return steps == null ? input : steps.applyTo(input);
  }
}

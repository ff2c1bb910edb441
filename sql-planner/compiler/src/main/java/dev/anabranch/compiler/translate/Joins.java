package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.Correlation;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Steps;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;

/** Joins as written. Their conditions stay whole, for the optimizer to find keys in. */
final class Joins {
  private Joins() {}

  static FromItem bind(SqlJoin join, Environment environment, Environment lateral) {
    if (join.getJoinType() == JoinType.ASOF || join.getJoinType() == JoinType.LEFT_ASOF) {
      return AsofJoin.bind(join, environment, lateral);
    }
    JoinKind kind =
        switch (join.getJoinType()) {
          case COMMA, CROSS, INNER -> JoinKind.INNER;
          case LEFT, RIGHT -> JoinKind.LEFT;
          case FULL -> JoinKind.FULL;
          case LEFT_SEMI_JOIN -> JoinKind.SEMI;
          case LEFT_ANTI_JOIN -> JoinKind.ANTI;
          default ->
              throw SqlState.NOT_SUPPORTED.error(
                  "%s JOIN is not supported.", join.getJoinType().name().replace('_', ' '));
        };
    boolean byName = join.isNatural() || join.getConditionType() == JoinConditionType.USING;
    boolean crossed = join.getJoinType() == JoinType.COMMA || join.getJoinType() == JoinType.CROSS;
    if ((join.getCondition() == null) != (join.isNatural() || crossed)) {
      throw SqlState.SYNTAX_ERROR.error(
          join.getCondition() == null
              ? "JOIN needs ON or USING. To pair all rows, write CROSS JOIN."
              : "A NATURAL or CROSS JOIN takes no ON or USING.");
    }
    FromItem left = FromItems.bind(join.getLeft(), environment, lateral);
    ExpressionScope leftScope = ExpressionScope.of(lateral, left.names(), "FROM");
    if (kind == JoinKind.INNER && !byName && TableFunctions.isUnnest(join.getRight())) {
      FromItem elements = TableFunctions.unnest(join.getRight(), left.plan(), leftScope);
      FromNames names = left.names().and(elements.names());
      FilterClause on = FilterClause.on(join.getCondition(), names, environment);
      return new FromItem(on.applyTo(elements.plan()), names);
    }
    Correlation correlation = new Correlation(leftScope);
    FromItem right = FromItems.bind(join.getRight(), environment, correlation.inside());
    JoinMethod method = correlation.method();
    boolean swapped = join.getJoinType() == JoinType.RIGHT;
    if (method == JoinMethod.LATERAL && (swapped || kind == JoinKind.FULL)) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "The right side of a RIGHT or FULL JOIN cannot read the left side.");
    }
    FromNames leftNames = swapped || kind == JoinKind.FULL ? left.names().orNull() : left.names();
    FromNames rightNames =
        swapped || kind == JoinKind.INNER ? right.names() : right.names().orNull();
    FromNames names = leftNames.and(rightNames);
    Sides sides =
        swapped
            ? new Sides(kind, right.plan(), left.plan(), method)
            : new Sides(kind, left.plan(), right.plan(), method);
    UsingColumns shared = byName ? new UsingColumns(join, leftNames, rightNames) : null;
    Plan joined;
    if (shared == null) {
      FilterClause on = FilterClause.on(join.getCondition(), names, environment);
      if (kind == JoinKind.FULL && sides.withSubqueriesOf(on).method() == JoinMethod.LATERAL) {
        return DependentFullJoin.bind(left.plan(), right.plan(), on, names);
      }
      joined = sides.on(on);
    } else {
      joined = sides.on(shared.condition());
    }
    if (!kind.returnsRight()) {
      return new FromItem(joined, leftNames);
    }
    return shared == null ? new FromItem(joined, names) : shared.merge(joined, names);
  }

  static FromItem on(
      JoinKind kind, FromItem left, FromItem right, SqlNode condition, Environment environment) {
    FromNames names = left.names().and(right.names());
    Sides sides = new Sides(kind, left.plan(), right.plan(), JoinMethod.BUILD_RIGHT);
    return new FromItem(sides.on(FilterClause.on(condition, names, environment)), names);
  }

  private record Sides(JoinKind kind, Plan left, Plan right, JoinMethod method) {
    Plan on(Expr condition) {
      return new Plan.Join(kind, left, right, List.of(), condition, null, method);
    }

    /**
     * An inner join applies conditions with subqueries as a filter above it. In an outer join, each
     * subquery is joined to the input that it reads.
     */
    Plan on(FilterClause filter) {
      if (kind == JoinKind.INNER) {
        return filter.applyDependentsTo(on(filter.plain()));
      }
      List<Expr> conditions = new ArrayList<>(List.of(filter.plain()));
      filter.dependents().forEach(dependent -> conditions.add(dependent.condition()));
      return withSubqueriesOf(filter).on(Exprs.and(conditions));
    }

    Sides withSubqueriesOf(FilterClause filter) {
      Sides sides = this;
      for (FilterClause.Dependent dependent : filter.dependents()) {
        for (Steps.Step step : dependent.steps()) {
          sides = sides.with(step);
        }
      }
      return sides;
    }

    private Sides with(Steps.Step step) {
      if (Collections.disjoint(step.reads(), right.columns())) {
        return new Sides(kind, step.operator().apply(left), right, method);
      }
      boolean readsBoth = !Collections.disjoint(step.reads(), left.columns());
      return new Sides(
          kind, left, step.operator().apply(right), readsBoth ? JoinMethod.LATERAL : method);
    }
  }
}

package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Grouping;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import org.apache.calcite.sql.SqlCall;

/** Calls of aggregates. */
final class Aggregates {
  private Aggregates() {}

  static Expr bind(SqlCall call, ExpressionScope scope) {
    AggregateInvocation invocation = AggregateInvocation.of(call);
    String name = invocation.name();
    Declaration.Kind kind = Functions.find(name).map(Declaration::kind).orElse(null);
    if (kind == Declaration.Kind.SCALAR) {
      throw notAnAggregate(name);
    } else if (invocation.ignoreNulls()) {
      throw cannotIgnoreNulls(name);
    }
    Grouping grouping = groupsFor(name, scope);
    return grouping.add(invocation.bind(grouping.input()));
  }

  static Expr grouping(SqlCall call, ExpressionScope scope) {
    Grouping grouping = groupsFor("grouping", scope);
    return grouping.groupingMask(Expressions.bindAll(call.getOperandList(), grouping.input()));
  }

  static AnabranchException notAnAggregate(String name) {
    return SqlState.WRONG_OBJECT_TYPE.error(
        "'%s' is not an aggregate or window function, so it takes no DISTINCT, FILTER, WITHIN GROUP or OVER.",
        name);
  }

  static AnabranchException cannotIgnoreNulls(String name) {
    return SqlState.NOT_SUPPORTED.error(
        "IGNORE NULLS is not supported for '%s'. Use FILTER (WHERE ... IS NOT NULL).", name);
  }

  private static Grouping groupsFor(String function, ExpressionScope scope) {
    if (scope.grouping() == null) {
      throw SqlState.GROUPING_ERROR.error(
          "The aggregate '%s' is not allowed in %s.", function, scope.clause());
    }
    return scope.grouping();
  }
}

package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.planner.translate.scope.Correlation;
import dev.anabranch.planner.translate.scope.Grouping;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Calls of aggregates. Each belongs to the innermost query whose columns it reads. */
final class Aggregates {
  private Aggregates() {}

  static Expr bind(SqlCall call, Scope scope) {
    Invocation invocation = Invocation.of(call);
    String name = invocation.name();
    Declaration.Kind kind = Functions.find(name).map(Declaration::kind).orElse(null);
    if (kind == Declaration.Kind.SCALAR) {
      throw notAnAggregate(name);
    } else if (kind == Declaration.Kind.WINDOW && invocation.withinGroup()) {
      throw SqlState.NOT_SUPPORTED.error("'%s' WITHIN GROUP is not supported.", name);
    } else if (kind == Declaration.Kind.WINDOW) {
      throw SqlState.WINDOWING_ERROR.error("The window function '%s' needs an OVER clause.", name);
    } else if (invocation.ignoreNulls()) {
      throw cannotIgnoreNulls(name);
    }
    return inOwner(call, name, scope, grouping -> grouping.add(invocation.bind(grouping.input())));
  }

  static Expr grouping(SqlCall call, Scope scope) {
    return inOwner(
        call,
        "grouping",
        scope,
        grouping ->
            grouping.absentKeys(
                Expressions.bindAll(
                    call.getOperandList(), grouping.input().with(scope.aliases()))));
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

  private static Expr inOwner(
      SqlCall call, String name, Scope scope, Function<Grouping, Expr> bind) {
    Correlation outer = scope.environment().outer();
    if (outer != null && readsOnlyOuterColumns(call, scope)) {
      return outer.carry(inOwner(call, name, outer.outside(), bind));
    }
    if (scope.grouping() == null) {
      throw SqlState.GROUPING_ERROR.error(
          "The aggregate '%s' is not allowed in %s.%s",
          name, scope.clause(), scope.clause().equals("WHERE") ? " Use HAVING." : "");
    }
    return bind.apply(scope.grouping());
  }

  private static boolean readsOnlyOuterColumns(SqlCall call, Scope scope) {
    List<SqlNode> parts = Syntax.parts(call, false);
    List<List<String>> names =
        parts.stream()
            .filter(SqlIdentifier.class::isInstance)
            .<List<String>>map(name -> ((SqlIdentifier) name).names)
            .toList();
    if (reads(names, scope) || parts.stream().anyMatch(part -> part.isA(SqlKind.QUERY))) {
      return false;
    }
    for (Scope outer = Identifiers.enclosing(scope);
        outer != null;
        outer = Identifiers.enclosing(outer)) {
      if (reads(names, outer)) {
        return true;
      }
    }
    return false;
  }

  private static boolean reads(List<List<String>> names, Scope scope) {
    return names.stream().anyMatch(name -> Identifiers.findColumn(name, scope.names()) != null);
  }
}

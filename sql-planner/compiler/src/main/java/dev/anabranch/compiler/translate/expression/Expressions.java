package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.Correlation;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.compiler.validate.query.ColumnReference;
import dev.anabranch.compiler.validate.query.Deferred;
import dev.anabranch.compiler.validate.query.LambdaVariable;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;

/** Translates any validated expression, handing each family of syntax to its own class. */
public final class Expressions {
  private Expressions() {}

  public static Expr bind(SqlNode node, ExpressionScope scope) {
    Environment environment = scope.environment();
    if (node instanceof ColumnReference reference) {
      return reference.column().column();
    } else if (node instanceof LambdaVariable variable) {
      return variable.column();
    } else if (node instanceof Deferred deferred) {
      Correlation outer = environment.outer();
      return outer != null && deferred.level() < environment.level()
          ? outer.outerReference(bind(deferred, outer.outside()))
          : bind(deferred.node(), scope);
    } else if (node instanceof SqlLiteral literal) {
      return Literals.of(literal, environment.namespace());
    } else if (node instanceof SqlDynamicParam parameter) {
      return scope.conversions().parameter(parameter.getIndex(), environment.namespace());
    } else if (node instanceof SqlCall call) {
      environment.translation().nesting().enter(1);
      Expr value = call(call, scope);
      environment.translation().nesting().leave(1);
      return value;
    }
    throw SqlState.SYNTAX_ERROR.error("%s needs a value here.", scope.clause());
  }

  /** Validates expressions that stand outside any select list, and translates them. */
  public static List<Expr> bindParsed(List<SqlNode> nodes, ExpressionScope scope) {
    return bindAll(nodes.stream().map(scope::validate).toList(), scope);
  }

  static List<Expr> bindAll(List<SqlNode> nodes, ExpressionScope scope) {
    List<Expr> values = new ArrayList<>(nodes.size());
    for (SqlNode node : nodes) {
      values.add(bind(node, scope));
    }
    return values;
  }

  /** The whole condition of a clause. */
  public static Expr condition(SqlNode node, ExpressionScope scope) {
    return scope.finish(scope.conversions().condition(bind(node, scope), scope.clause()));
  }

  /** A parsed value that is assigned to a table's column. It may be the word {@code DEFAULT}. */
  public static Expr assign(SqlNode node, Target target, ExpressionScope scope) {
    if (node instanceof SqlDynamicParam parameter) {
      return scope
          .conversions()
          .assignedParameter(parameter.getIndex(), target, scope.environment().namespace());
    }
    Expr value =
        node.getKind() == SqlKind.DEFAULT
            ? target.defaultValue().get()
            : bind(scope.validate(node), scope);
    return scope.conversions().assign(value, target);
  }

  private static Expr call(SqlCall call, ExpressionScope scope) {
    if (call.isA(SqlKind.QUERY)) {
      return Subqueries.scalar(call, scope);
    }
    return switch (call.getKind()) {
      case AND -> new Expr.And(conditions(SqlNodes.flatten(call, SqlKind.AND), "AND", scope));
      case OR -> new Expr.Or(conditions(SqlNodes.flatten(call, SqlKind.OR), "OR", scope));
      case NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> {
        String name = call.getOperator().getName();
        yield Exprs.test(Names.fold(name), conditions(call.getOperandList(), name, scope).get(0));
      }
      case IS_NULL, IS_NOT_NULL -> Comparisons.nullTest(call, scope);
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          Comparisons.bind(call, scope);
      case BETWEEN -> Comparisons.between(call, scope);
      case OVERLAPS -> Comparisons.overlaps(call, scope);
      case IN, SOME, ALL -> QuantifiedComparisons.bind(call, scope);
      case EXISTS -> Subqueries.exists(Deferred.unwrap(call.operand(0)), scope);
      case ARRAY_QUERY_CONSTRUCTOR -> Subqueries.array(Deferred.unwrap(call.operand(0)), scope);
      case PLUS, MINUS, TIMES, DIVIDE, MOD -> Arithmetic.binary(call, scope);
      case PLUS_PREFIX, MINUS_PREFIX -> Arithmetic.signed(call, scope);
      case INTERVAL -> Casts.countOf(bind(call.operand(0), scope), call.operand(1), scope);
      case CASE -> Conditionals.caseOf((SqlCase) call, scope);
      case CAST, SAFE_CAST -> Casts.bind(call, scope);
      case ROW -> NestedValues.row(call, scope);
      case ITEM -> NestedValues.item(call, scope);
      case DOT -> NestedValues.dot(call, scope);
      case OVER -> WindowCalls.bind(call, scope);
      case FILTER, WITHIN_GROUP, IGNORE_NULLS, RESPECT_NULLS -> Aggregates.bind(call, scope);
      case DEFAULT ->
          throw SqlState.SYNTAX_ERROR.error(
              "DEFAULT may only be a whole value in INSERT ... VALUES or in SET.");
      default -> FunctionCalls.bind(call, scope);
    };
  }

  private static List<Expr> conditions(
      List<SqlNode> nodes, String operator, ExpressionScope scope) {
    List<Expr> conditions = bindAll(nodes, scope);
    conditions.replaceAll(value -> scope.conversions().condition(value, operator));
    return conditions;
  }

  static Expr not(Expr condition) {
    return Exprs.test("not", condition);
  }
}

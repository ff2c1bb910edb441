package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * {@code CASE} and its shorthands, whose branches are evaluated only for the rows that take them.
 */
final class Conditionals {
  private Conditionals() {}

  static Expr caseOf(SqlCase node, ExpressionScope scope) {
    SqlNode subject = node.getValueOperand();
    List<Expr> value = subject == null ? null : Comparisons.repeatableFields(subject, scope);
    return choose(
        value, node.getWhenOperands(), node.getThenOperands(), node.getElseOperand(), scope);
  }

  /** {@code if(condition, then [, else])}. */
  static Expr ifOf(List<SqlNode> arguments, ExpressionScope scope) {
    if (arguments.size() != 2 && arguments.size() != 3) {
      throw SqlState.UNKNOWN_FUNCTION.error("'if' takes a condition and one or two results.");
    }
    SqlNode otherwise = arguments.size() == 3 ? arguments.get(2) : null;
    return choose(null, arguments.subList(0, 1), arguments.subList(1, 2), otherwise, scope);
  }

  /** {@code nvl2(x, present, absent)}, {@code zeroifnull(x)} and {@code nullifzero(x)}. */
  static Expr shorthand(String name, List<SqlNode> arguments, ExpressionScope scope) {
    int wanted = name.equals("nvl2") ? 3 : 1;
    if (arguments.size() != wanted) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'%s' takes %s.", name, wanted == 1 ? "one value" : "a value and two results");
    }
    SqlNode value = arguments.get(0);
    if (name.equals("nvl2")) {
      SqlNode present = SqlStdOperatorTable.IS_NOT_NULL.createCall(SqlParserPos.ZERO, value);
      return ifOf(List.of(present, arguments.get(1), arguments.get(2)), scope);
    }
    List<SqlNode> withZero = List.of(value, SqlLiteral.createExactNumeric("0", SqlParserPos.ZERO));
    return name.equals("zeroifnull")
        ? coalesce(withZero, scope)
        : nullIf(Expressions.bindAll(withZero, scope), scope);
  }

  private static Expr choose(
      @Nullable List<Expr> subject,
      List<SqlNode> whens,
      List<SqlNode> thens,
      @Nullable SqlNode otherwise,
      ExpressionScope scope) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    ExpressionScope remaining = scope;
    for (int i = 0; i < whens.size(); i++) {
      Expr condition =
          subject == null
              ? scope.conversions().condition(Expressions.bind(whens.get(i), remaining), "WHEN")
              : Comparisons.compare(
                  "=", subject, Comparisons.fields(whens.get(i), remaining), scope);
      conditions.add(condition);
      results.add(Expressions.bind(thens.get(i), remaining.where("is true", condition)));
      remaining = remaining.where("is not true", condition);
    }
    results.add(
        otherwise == null ? Exprs.nullOf(DataType.NULL) : Expressions.bind(otherwise, remaining));
    results = scope.conversions().unify(results, "CASE");
    List<Expr> arms = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      arms.add(conditions.get(i));
      arms.add(results.get(i));
    }
    arms.add(results.get(conditions.size()));
    return new Expr.Case(arms, results.get(0).type());
  }

  static Expr coalesce(List<SqlNode> arguments, ExpressionScope scope) {
    if (arguments.isEmpty()) {
      throw SqlState.UNKNOWN_FUNCTION.error("'coalesce' takes at least one argument.");
    }
    List<Expr> values = new ArrayList<>();
    ExpressionScope remaining = scope;
    for (SqlNode argument : arguments) {
      Expr value = Expressions.bind(argument, remaining);
      values.add(value);
      remaining =
          Conversions.isUntypedParameter(value) ? remaining : remaining.where("is null", value);
    }
    values = scope.conversions().unify(values, "COALESCE");
    return values.size() == 1 ? values.get(0) : new Expr.Coalesce(values, values.get(0).type());
  }

  /** The result has the type of the first argument, whatever type the two are compared in. */
  static Expr nullIf(List<Expr> arguments, ExpressionScope scope) {
    DataType type = arguments.isEmpty() ? DataType.NULL : arguments.get(0).type();
    if (arguments.size() != 2 || !type.kind().isNumeric() || type.equals(arguments.get(1).type())) {
      return scope.conversions().call("nullif", scope.conversions().coerceTextToNumber(arguments));
    }
    Expr value = scope.repeatable(arguments.get(0));
    return new Expr.Case(
        List.of(
            scope.conversions().operator("=", value, arguments.get(1)), Exprs.nullOf(type), value),
        type);
  }
}

package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.validate.Intervals;
import dev.anabranch.planner.validate.Literals;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlLiteralChainOperator;

/** Calls by name, and the operators and special syntax that stand for one. */
final class FunctionCalls {
  private FunctionCalls() {}

  /** The registry's name for a call's operator. */
  static String name(SqlCall call) {
    return Names.fold(call.getOperator().getName());
  }

  static Expr bind(SqlCall call, Scope scope) {
    String name = name(call);
    List<SqlNode> operands = call.getOperandList();
    if (call.getOperator() instanceof SqlLikeOperator like && like.isNegated()) {
      return Expressions.not(scalar(name.substring("not ".length()), operands, scope));
    }
    Declaration declaration = Functions.find(name).orElse(null);
    if (declaration != null && declaration.kind() != Declaration.Kind.SCALAR) {
      return Aggregates.bind(call, scope);
    } else if (call.getFunctionQuantifier() != null) {
      throw Aggregates.notAnAggregate(name);
    }
    return switch (name) {
      case "coalesce", "ifnull", "nvl" -> Conditionals.coalesce(operands, scope);
      case "if", "iif" -> Conditionals.ifOf(operands, scope);
      case "grouping", "grouping_id" -> Aggregates.grouping(call, scope);
      case "named_struct" -> NestedValues.namedStruct(Expressions.bindAll(operands, scope), scope);
      case "unnest", "generate_series" -> SetFunctions.inSelectList(name, operands, scope);
      case "$literalchain" ->
          Expressions.bind(SqlLiteralChainOperator.concatenateOperands(call), scope);
      case "extract" -> scalar(Intervals.unit(call.operand(0)), operands.subList(1, 2), scope);
      case "timestampadd", "dateadd" -> scalar("date_add", operands, scope);
      case "timestampdiff" -> scalar("date_diff", operands, scope);
      case "floor" ->
          operands.size() == 2 && operands.get(1) instanceof SqlIntervalQualifier
              ? scalar("date_trunc", List.of(operands.get(1), operands.get(0)), scope)
              : scalar(name, operands, scope);
      default -> {
        if (declaration == null && !(call.getOperator() instanceof SqlUnresolvedFunction)) {
          throw SqlState.NOT_SUPPORTED.error("%s is not supported.", call.getOperator().getName());
        }
        yield scalar(name, operands, scope);
      }
    };
  }

  private static Expr scalar(String name, List<SqlNode> operands, Scope scope) {
    List<Expr> arguments = new ArrayList<>(operands.size());
    for (SqlNode operand : operands) {
      arguments.add(
          operand instanceof SqlIntervalQualifier unit
              ? Literals.text(Intervals.unit(unit))
              : Expressions.bind(operand, scope));
    }
    return scope.conversions().call(name, arguments);
  }
}

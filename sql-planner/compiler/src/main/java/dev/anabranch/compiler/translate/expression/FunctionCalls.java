package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.parse.query.LambdaCalls;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlLiteralChainOperator;
import org.jspecify.annotations.Nullable;

/** Calls by name, and the operators and special syntax that stand for one. */
final class FunctionCalls {
  private static final Set<String> SORTING =
      Set.of("array_sort", "list_sort", "array_min", "array_max");

  private FunctionCalls() {}

  /** The registry's name for a call's operator. */
  static String name(SqlCall call) {
    return Names.fold(call.getOperator().getName());
  }

  static Expr bind(SqlCall call, ExpressionScope scope) {
    String name = name(call);
    List<SqlNode> operands = call.getOperandList();
    Declaration declaration = Functions.find(name).orElse(null);
    if (declaration != null && declaration.kind() != Declaration.Kind.SCALAR) {
      return Aggregates.bind(call, scope);
    } else if (declaration != null && declaration.isSetReturning()) {
      return SetReturningFunctions.inSelectList(name, operands, scope);
    } else if (call.getFunctionQuantifier() != null) {
      throw Aggregates.notAnAggregate(name);
    }
    return switch (name) {
      case "coalesce", "ifnull", "nvl" -> Conditionals.coalesce(operands, scope);
      case "nullif" -> Conditionals.nullIf(Expressions.bindAll(operands, scope), scope);
      case "||" -> NestedValues.concatenate(Expressions.bindAll(operands, scope), scope);
      case "@>", "<@", "&&" ->
          NestedValues.compareElements(name, Expressions.bindAll(operands, scope), scope);
      case "age" -> {
        List<Expr> times = Expressions.bindAll(operands, scope);
        if (times.size() == 1) {
          times.add(0, Functions.call("current_date"));
        }
        yield scope.conversions().call(name, times);
      }
      case "greatest", "least" ->
          SortKeys.extreme(name, Expressions.bindAll(operands, scope), scope);
      case "nvl2", "zeroifnull", "nullifzero" -> Conditionals.shorthand(name, operands, scope);
      case "to_date" ->
          operands.size() == 1
              ? Casts.toDate(Expressions.bindAll(operands, scope), scope)
              : scalar(name, operands, scope);
      case "from_json" -> JsonStructures.fromJson(Expressions.bindAll(operands, scope), scope);
      case "like any", "like all", "ilike any", "ilike all" ->
          PatternLists.bind(name, operands, scope);
      case "if", "iif", "iff" -> Conditionals.ifOf(operands, scope);
      case "grouping", "grouping_id" -> Aggregates.grouping(call, scope);
      case "array_slice" -> NestedValues.slice(Expressions.bindAll(operands, scope), scope);
      case "date" -> Casts.toDate(Expressions.bindAll(operands, scope), scope);
      case "merge_base" -> mergeBase(Expressions.bindAll(operands, scope), scope);
      case "named_struct" -> NestedValues.namedStruct(Expressions.bindAll(operands, scope), scope);
      case "unnest", "generate_series" -> SetReturningFunctions.inSelectList(name, operands, scope);
      case "$literalchain" ->
          Expressions.bind(SqlLiteralChainOperator.concatenateOperands(call), scope);
      case "extract" ->
          extract(call.<SqlLiteral>operand(0).getValueAs(String.class), operands.get(1), scope);
      case "timestampadd", "dateadd" -> scalar("date_add", operands, scope);
      case "timestampdiff" -> scalar("date_diff", operands, scope);
      default ->
          LambdaCalls.takesLambda(name)
              ? Lambdas.bind(name, operands, scope)
              : scalar(name, operands, scope);
    };
  }

  private static Expr extract(String part, SqlNode from, ExpressionScope scope) {
    return scalar(part.equals("timezone") ? "timezone_second" : part, List.of(from), scope);
  }

  /** Only the catalog knows the answer, so it is asked once, now. */
  private static Expr mergeBase(List<Expr> arguments, ExpressionScope scope) {
    if (arguments.size() != 2) {
      throw SqlState.UNKNOWN_FUNCTION.error("'merge_base' takes the names of two refs.");
    }
    Namespace namespace = scope.environment().namespace();
    List<@Nullable Object> refs = new ArrayList<>();
    for (Expr argument : arguments) {
      if (!Exprs.columns(argument).isEmpty()) {
        throw SqlState.NOT_SUPPORTED.error(
            "Columns and subqueries are not supported as arguments of 'merge_base'.");
      }
      refs.add(
          namespace.evaluate(
              scope.conversions().cast(argument, DataType.VARCHAR, Expr.Cast.Mode.EXPLICIT)));
    }
    return refs.get(0) instanceof String left && refs.get(1) instanceof String right
        ? Literals.text(namespace.mergeBase(left, right))
        : Exprs.nullOf(DataType.VARCHAR);
  }

  private static Expr scalar(String name, List<SqlNode> operands, ExpressionScope scope) {
    Expr result = scope.conversions().call(name, Expressions.bindAll(operands, scope));
    if (name.equals("date_trunc")
        && result.arguments().get(0) instanceof Expr.Literal unit
        && unit.value() instanceof String word) {
      // A misspelt unit fails at once, and not only when a row arrives.
      CalendarUnit.of(word);
    } else if (SORTING.contains(name)) {
      result.arguments().forEach(argument -> SortKeys.refuse(argument.type(), name));
    }
    return name.contains("jsonb") && result.type().isJson()
        ? Exprs.cast(result, DataType.JSONB)
        : result;
  }
}

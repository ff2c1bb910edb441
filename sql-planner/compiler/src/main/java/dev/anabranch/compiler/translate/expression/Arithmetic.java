package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** The arithmetic operators, on numbers and on times. */
final class Arithmetic {
  private Arithmetic() {}

  static Expr binary(SqlCall call, ExpressionScope scope) {
    String operator = call.getKind() == SqlKind.MOD ? "%" : call.getOperator().getName();
    SqlNode left = call.operand(0);
    SqlNode right = call.operand(1);
    if ("+-".contains(operator) && IntervalExpression.isIntervalSyntax(right)) {
      return IntervalExpression.isIntervalSyntax(left)
          ? IntervalExpression.bind(call, scope).asSingleValue()
          : moved(left, operator, right, scope);
    } else if (operator.equals("+") && IntervalExpression.isIntervalSyntax(left)) {
      return moved(right, operator, left, scope);
    }
    return apply(operator, Expressions.bind(left, scope), Expressions.bind(right, scope), scope);
  }

  private static Expr moved(SqlNode point, String operator, SqlNode span, ExpressionScope scope) {
    Expr from = Expressions.bind(point, scope);
    return IntervalExpression.bind(span, scope).move(from, operator, scope);
  }

  static Expr apply(String operator, Expr left, Expr right, ExpressionScope scope) {
    boolean moves = "+-".contains(operator);
    return scope
        .conversions()
        .operator(
            operator,
            moves ? promoteForInterval(left, right, scope) : left,
            moves ? promoteForInterval(right, left, scope) : right);
  }

  /**
   * A date plus whole days stays a date. With any other day-time interval it becomes a timestamp.
   */
  private static Expr promoteForInterval(Expr value, Expr by, ExpressionScope scope) {
    TypeKind kind = value.type().kind();
    boolean untyped = kind == TypeKind.VARCHAR || Conversions.isUntypedParameter(value);
    boolean partOfDay =
        kind == TypeKind.DATE && by.type().kind() == TypeKind.INTERVAL_MICROS && !isWholeDays(by);
    return partOfDay || (untyped && isInterval(by.type()))
        ? scope.conversions().convert(value, DataType.TIMESTAMP)
        : value;
  }

  private static boolean isWholeDays(Expr value) {
    if (value instanceof Literal literal && literal.value() instanceof Duration duration) {
      return Micros.of(duration) % Micros.PER_DAY == 0;
    } else if (value instanceof Expr.Call call
        && Set.of("+", "-", "*", "negate").contains(call.function())) {
      return call.arguments().stream().allMatch(Arithmetic::isWholeDays);
    }
    return value.type().kind().isInteger()
        || (value instanceof Expr.Cast cast && cast.value().type().kind().isInteger());
  }

  static boolean isInterval(DataType type) {
    return type.kind() == TypeKind.INTERVAL_MONTHS || type.kind() == TypeKind.INTERVAL_MICROS;
  }

  static Expr signed(SqlCall call, ExpressionScope scope) {
    Expr operand = scope.conversions().asNumber(Expressions.bind(call.operand(0), scope));
    return call.getKind() == SqlKind.MINUS_PREFIX
        ? scope.conversions().call("negate", List.of(operand))
        : operand;
  }
}

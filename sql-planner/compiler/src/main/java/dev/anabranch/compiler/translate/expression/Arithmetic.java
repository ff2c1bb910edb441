package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.engine.function.scalar.JsonEdits;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The arithmetic operators, on numbers and on times. */
final class Arithmetic {
  private static final Pattern TIME =
      Pattern.compile("(?i)\\s*(\\d{4}[-/]\\d+[-/]|now|today|tomorrow|yesterday|epoch|-?infinity)");

  private Arithmetic() {}

  static Expr binary(SqlCall call, ExpressionScope scope) {
    String operator = call.getKind() == SqlKind.MOD ? "%" : call.getOperator().getName();
    Expr left = Expressions.bind(call.operand(0), scope);
    // A remainder depends on the very digits that so long a literal has lost.
    if (operator.equals("%")
        && call.operand(0) instanceof SqlNumericLiteral number
        && number.isExact()
        && left.type().kind().isFloatingPoint()) {
      throw SqlState.OVERFLOW.error("Only a number of at most 38 digits has a remainder.");
    }
    return apply(operator, left, Expressions.bind(call.operand(1), scope), scope);
  }

  static Expr apply(String operator, Expr left, Expr right, ExpressionScope scope) {
    if (operator.equals("-") && left.type().isJson()) {
      return scope.conversions().call(JsonEdits.DELETE, List.of(left, right));
    }
    boolean moves = "+-".contains(operator);
    if (moves && left.type().isEncoded() && scope.conversions().isText(right)) {
      // Text moves a time as an interval, and is taken from an address as another.
      DataType type =
          left.type().isAddress()
              ? (operator.equals("-") ? DataType.INET : DataType.BIGINT)
              : DataType.INTERVAL;
      return scope
          .conversions()
          .call(operator, List.of(left, scope.conversions().convert(right, type)));
    }
    return scope
        .conversions()
        .operator(
            operator,
            moves ? promoteForInterval(left, right, scope) : left,
            moves ? promoteForInterval(right, left, scope) : right);
  }

  /**
   * A date plus whole days or months stays a date. With any other interval it becomes a timestamp.
   */
  private static Expr promoteForInterval(Expr value, Expr by, ExpressionScope scope) {
    if (!isInterval(by.type()) || value.type().isEncoded()) {
      return value;
    }
    TypeKind kind = value.type().kind();
    // Text beside an interval is a time if it starts as one, and otherwise another interval.
    boolean span =
        scope.conversions().inlineText(value) instanceof Literal literal
            && literal.value() instanceof String text
            && !TIME.matcher(text).lookingAt();
    boolean untyped = (kind == TypeKind.VARCHAR && !span) || Conversions.isUntypedParameter(value);
    boolean partOfDay = kind == TypeKind.DATE && !by.type().lacks(Interval.NO_TIME);
    return partOfDay || untyped
        ? scope.conversions().convert(value, DataType.TIMESTAMP)
        : span ? scope.conversions().convert(value, DataType.INTERVAL) : value;
  }

  static boolean isInterval(DataType type) {
    return type.kind() == TypeKind.INTERVAL;
  }

  static Expr signed(SqlCall call, ExpressionScope scope) {
    Expr operand = scope.conversions().asNumber(Expressions.bind(call.operand(0), scope));
    return call.getKind() == SqlKind.MINUS_PREFIX
        ? scope.conversions().call("negate", List.of(operand))
        : operand instanceof Expr.Literal && operand.type().kind() == TypeKind.VARCHAR
            ? scope.conversions().convert(operand, DataType.DOUBLE)
            : operand;
  }
}

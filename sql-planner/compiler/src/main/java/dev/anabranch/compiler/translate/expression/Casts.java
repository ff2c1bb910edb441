package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.engine.function.cast.IntervalParser;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** {@code CAST}, {@code TRY_CAST} and {@code ::}. */
final class Casts {
  private Casts() {}

  /** {@code date(x)}. */
  static Expr toDate(List<Expr> arguments, ExpressionScope scope) {
    if (arguments.size() != 1) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'date' takes one value. To build a date, use make_date.");
    }
    return scope.conversions().cast(arguments.get(0), DataType.DATE, Expr.Cast.Mode.EXPLICIT);
  }

  static Expr bind(SqlCall call, ExpressionScope scope) {
    Expr value = Expressions.bind(call.operand(0), scope);
    Expr.Cast.Mode mode =
        call.getKind() == SqlKind.CAST ? Expr.Cast.Mode.EXPLICIT : Expr.Cast.Mode.TRY;
    if (isToInterval(call)) {
      return toInterval(value, call.operand(1), mode, scope).asSingleValue();
    }
    SqlDataTypeSpec written = call.operand(1);
    DataType type = TypeNames.of(written);
    if (value.type().isJson() && type.kind().isNested()) {
      return JsonStructures.cast(value, type, mode);
    }
    if (TypeNames.isPlainDecimal(written)) {
      value = scope.conversions().asNumber(value);
      DataType own = value.type();
      if (own.kind().isInteger() || own.kind() == TypeKind.DECIMAL) {
        type = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, own.scale());
      }
    }
    return scope.conversions().cast(value, type, mode);
  }

  static boolean isToInterval(SqlCall cast) {
    return !(cast.operand(1) instanceof SqlDataTypeSpec type)
        || TypeNames.name(type.getTypeNameSpec()).equals("interval");
  }

  static IntervalExpression toInterval(
      Expr operand, SqlNode target, Expr.Cast.Mode mode, ExpressionScope scope) {
    Expr value = scope.conversions().inlineText(operand);
    String text =
        mode == Expr.Cast.Mode.EXPLICIT
                && value instanceof Literal literal
                && literal.value() instanceof String given
            ? given
            : null;
    if (target instanceof SqlIntervalQualifier qualifier) {
      IntervalExpression unit = IntervalExpression.one(qualifier);
      if (value.type().kind().isNumeric()) {
        return unit.scaled("*", value, scope);
      }
      return text != null && text.chars().noneMatch(Character::isLetter)
          ? IntervalExpression.of(Intervals.parse(text, qualifier, false))
          : IntervalExpression.of(
              scope.conversions().cast(value, unit.asSingleValue().type(), mode));
    }
    return text != null
        ? IntervalExpression.of(IntervalParser.parts(text))
        : IntervalExpression.of(
            Arithmetic.isInterval(value.type())
                ? value
                : scope.conversions().cast(value, DataType.INTERVAL_MICROS, mode));
  }
}

package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.validate.Intervals;
import dev.anabranch.planner.validate.Literals;
import dev.anabranch.planner.validate.TypeNames;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;

/** {@code CAST}, {@code TRY_CAST} and {@code ::}. */
final class Casts {
  private Casts() {}

  /** {@code date(x)}. */
  static Expr toDate(List<Expr> arguments, Scope scope) {
    if (arguments.size() != 1) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'date' takes one value. To build a date, use make_date.");
    }
    return scope.conversions().cast(arguments.get(0), DataType.DATE, Expr.Cast.Mode.EXPLICIT);
  }

  static Expr bind(SqlCall call, Scope scope) {
    Expr value = Expressions.bind(call.operand(0), scope);
    Expr.Cast.Mode mode =
        call.getKind() == SqlKind.CAST ? Expr.Cast.Mode.EXPLICIT : Expr.Cast.Mode.TRY;
    String text =
        mode == Expr.Cast.Mode.EXPLICIT
                && value instanceof Literal literal
                && literal.value() instanceof String given
            ? given
            : null;
    if (call.operand(1) instanceof SqlIntervalQualifier qualifier) {
      Literal unit = Intervals.parse("1 " + Intervals.unit(qualifier)).asOne();
      if (value.type().kind().isNumeric()) {
        return Functions.call("*", unit, value);
      }
      return text != null && text.chars().noneMatch(Character::isLetter)
          ? Intervals.parse(text, qualifier, false).asOne()
          : scope.conversions().cast(value, unit.type(), mode);
    }
    SqlDataTypeSpec written = call.operand(1);
    DataType type = TypeNames.of(written);
    if (type.kind() == TypeKind.INTERVAL_MICROS
        && (text != null || Arithmetic.isInterval(value.type()))) {
      return text == null ? value : Intervals.parse(text).asOne();
    } else if (TypeNames.isPlainDecimal(written)) {
      value = Literals.asNumber(value);
      DataType own = value.type();
      if (own.kind().isInteger() || own.kind() == TypeKind.DECIMAL) {
        type = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, own.scale());
      }
    }
    return scope.conversions().cast(value, type, mode);
  }
}

package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.scalar.IntervalFunctions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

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
    if (call.operand(1) instanceof SqlIntervalQualifier qualifier) {
      return toInterval(value, qualifier, mode, scope);
    }
    SqlDataTypeSpec written = call.operand(1);
    Namespace namespace = scope.environment().namespace();
    DataType type = TypeNames.of(written, namespace);
    if (value.type().isJson() && type.kind().isNested()) {
      return JsonStructures.cast(value, type, mode);
    }
    if (TypeNames.isPlainDecimal(written)) {
      value = scope.conversions().asNumber(value);
      DataType own = value.type();
      if (own.kind().isInteger() || own.kind() == TypeKind.DECIMAL) {
        type = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, own.scale());
      }
    } else if (Arithmetic.isInterval(type)) {
      // The parts that an interval is known to lack decide whether a date that it moves stays a
      // date.
      String text = constantText(value, mode, scope);
      if (text != null || Arithmetic.isInterval(value.type())) {
        return text != null ? Intervals.of(text) : value;
      }
    }
    Expr converted = converted(value, type, mode, scope);
    return TypeNames.domainOf(written, namespace)
        .map(domain -> DomainCasts.checked(converted, domain, mode, scope))
        .orElse(converted);
  }

  /** The cast of a list of values goes to each, so that {@code = ANY} still sees a list. */
  private static Expr converted(
      Expr value, DataType type, Expr.Cast.Mode mode, ExpressionScope scope) {
    if (mode == Expr.Cast.Mode.EXPLICIT
        && type.kind() == TypeKind.LIST
        && value instanceof Expr.Call list
        && list.function().equals("array")
        && !list.arguments().isEmpty()
        && Coercions.canCast(value.type(), type)) {
      return new Expr.Call(
          "array",
          list.arguments().stream()
              .map(element -> converted(element, type.child(0), mode, scope))
              .toList(),
          type);
    }
    return scope.conversions().cast(value, type, mode);
  }

  private static @Nullable String constantText(
      Expr value, Expr.Cast.Mode mode, ExpressionScope scope) {
    return mode == Expr.Cast.Mode.EXPLICIT
            && scope.conversions().inlineText(value) instanceof Literal literal
            && literal.value() instanceof String text
        ? text
        : null;
  }

  /** {@code INTERVAL n DAY}. */
  static Expr countOf(Expr count, SqlIntervalQualifier unit, ExpressionScope scope) {
    Conversions conversions = scope.conversions();
    return Functions.call(
        "*",
        Intervals.one(unit),
        conversions.inferParameter(conversions.asNumber(count), DataType.BIGINT));
  }

  private static Expr toInterval(
      Expr value, SqlIntervalQualifier qualifier, Expr.Cast.Mode mode, ExpressionScope scope) {
    String text = constantText(value, mode, scope);
    if (text != null) {
      return Intervals.of(text, qualifier, 1);
    } else if (value.type().kind().isNumeric()) {
      return countOf(value, qualifier, scope);
    }
    Expr interval = scope.conversions().cast(value, DataType.INTERVAL, mode);
    CalendarUnit last = Intervals.lastUnit(qualifier);
    int absent =
        last.months() > 0
            ? Interval.NO_DAYS | Interval.NO_TIME
            : last == CalendarUnit.DAY ? Interval.NO_TIME : 0;
    return last == CalendarUnit.SECOND
        ? interval
        : new Expr.Call(
            IntervalFunctions.DOWN_TO,
            List.of(interval, Literals.text(last.name())),
            DataType.interval(absent));
  }
}

package dev.anabranch.compiler.translate.expression;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.cast.IntervalParser;
import dev.anabranch.engine.function.operator.TimeArithmetic;
import dev.anabranch.engine.function.scalar.IntervalFunctions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * An interval expression, split as in PostgreSQL into months, days and time. None of our types
 * holds all three, so they are added to a timestamp one after another.
 *
 * @param days a day-time interval whose whole days are calendar days
 * @param time a day-time interval of exact elapsed time, even beyond 24 hours
 */
record IntervalExpression(@Nullable Expr months, @Nullable Expr days, @Nullable Expr time) {
  static IntervalExpression of(IntervalParser.Parts parts) {
    return new IntervalExpression(
        literal(parts.months(), DataType.INTERVAL_MONTHS),
        literal(parts.days(), DataType.INTERVAL_MICROS),
        literal(parts.time(), DataType.INTERVAL_MICROS));
  }

  private static @Nullable Expr literal(@Nullable Object value, DataType type) {
    return value == null ? null : new Literal(value, type);
  }

  static IntervalExpression of(Expr interval) {
    return interval.type().kind() == TypeKind.INTERVAL_MONTHS
        ? new IntervalExpression(interval, null, null)
        : new IntervalExpression(null, interval, null);
  }

  static IntervalExpression one(SqlIntervalQualifier unit) {
    return of(IntervalParser.parts("1 " + Intervals.unit(unit)));
  }

  /** Whether the syntax alone says that this is an interval. */
  static boolean isIntervalSyntax(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return Intervals.isLiteral(node);
    }
    return switch (call.getKind()) {
      case INTERVAL -> true;
      case CAST -> Casts.isToInterval(call);
      case MINUS_PREFIX, DIVIDE -> isIntervalSyntax(call.operand(0));
      case TIMES -> isIntervalSyntax(call.operand(1)) || isIntervalSyntax(call.operand(0));
      case PLUS, MINUS -> isIntervalSyntax(call.operand(1)) && isIntervalSyntax(call.operand(0));
      default -> false;
    };
  }

  /** For a node that {@link #isIntervalSyntax}. */
  static IntervalExpression bind(SqlNode node, ExpressionScope scope) {
    if (!(node instanceof SqlCall call)) {
      return of(Intervals.of((SqlLiteral) node));
    }
    SqlNode first = call.operand(0);
    String operator = call.getOperator().getName();
    return switch (call.getKind()) {
      case INTERVAL ->
          one(call.operand(1))
              .scaled(
                  "*",
                  scope
                      .conversions()
                      .inferParameter(Expressions.bind(first, scope), DataType.BIGINT),
                  scope);
      case CAST -> cast(Expressions.bind(first, scope), call.operand(1), scope);
      case MINUS_PREFIX -> bind(first, scope).map(IntervalExpression::negate);
      case PLUS -> bind(first, scope).plus(bind(call.operand(1), scope));
      case MINUS ->
          bind(first, scope).plus(bind(call.operand(1), scope).map(IntervalExpression::negate));
      case TIMES, DIVIDE ->
          call.getKind() == SqlKind.DIVIDE || isIntervalSyntax(first)
              ? bind(first, scope).scaled(operator, Expressions.bind(call.operand(1), scope), scope)
              : bind(call.operand(1), scope)
                  .scaled(operator, Expressions.bind(first, scope), scope);
      default -> throw SqlState.unexpected(call.getKind());
    };
  }

  /** Computed text, as in {@code (n || ' months')::interval}, may turn out to have any part. */
  private static IntervalExpression cast(Expr value, SqlNode target, ExpressionScope scope) {
    if (value.type().kind() != TypeKind.VARCHAR
        || value instanceof Literal
        || scope.conversions().isGeneric(value)
        || target instanceof SqlIntervalQualifier) {
      return Casts.toInterval(value, target, Expr.Cast.Mode.EXPLICIT, scope);
    }
    Expr text = scope.repeatable(value);
    return new IntervalExpression(
        Functions.call(IntervalFunctions.MONTHS_IN, text),
        Functions.call(IntervalFunctions.DAYS_IN, text),
        Functions.call(IntervalFunctions.TIME_IN, text));
  }

  IntervalExpression scaled(String operator, Expr by, ExpressionScope scope) {
    Expr factor =
        scope.repeatable(
            scope.conversions().inferParameter(scope.conversions().asNumber(by), DataType.DOUBLE));
    return map(part -> Functions.call(operator, part, factor));
  }

  private IntervalExpression map(UnaryOperator<Expr> change) {
    return new IntervalExpression(
        months == null ? null : change.apply(months),
        days == null ? null : change.apply(days),
        time == null ? null : change.apply(time));
  }

  private IntervalExpression plus(IntervalExpression other) {
    return new IntervalExpression(
        sum(months, other.months), sum(days, other.days), sum(time, other.time));
  }

  private static @Nullable Expr sum(@Nullable Expr left, @Nullable Expr right) {
    return left == null ? right : right == null ? left : Functions.call("+", left, right);
  }

  private static Expr negate(Expr part) {
    return Functions.call("negate", part);
  }

  /** The interval as one value, which fails if it mixes months with days or time. */
  Expr asSingleValue() {
    Expr less = sum(days, time);
    if (months != null && less != null) {
      throw Intervals.mixed();
    }
    return months != null ? months : requireNonNull(less);
  }

  /** {@code point + this} or {@code point - this}. */
  Expr move(Expr point, String operator, ExpressionScope scope) {
    Expr moved = months == null ? point : Arithmetic.apply(operator, point, months, scope);
    moved = days == null ? moved : Arithmetic.apply(operator, moved, days, scope);
    if (time == null) {
      return moved;
    }
    return moved.type().kind() == TypeKind.TIMESTAMPTZ
        ? Functions.call(
            TimeArithmetic.ELAPSE, List.of(moved, operator.equals("-") ? negate(time) : time))
        : Arithmetic.apply(operator, moved, time, scope);
  }
}

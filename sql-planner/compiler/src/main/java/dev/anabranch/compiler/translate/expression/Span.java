package dev.anabranch.compiler.translate.expression;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.compiler.validate.Literals;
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
 * An interval as it is written, in the three parts that PostgreSQL keeps apart. No value holds all
 * three, so they move a time one after another.
 *
 * @param days a day-time interval whose whole days move the calendar
 * @param time a day-time interval that elapses exactly, however long it is
 */
record Span(@Nullable Expr months, @Nullable Expr days, @Nullable Expr time) {
  static Span of(IntervalParser.Parts parts) {
    return new Span(
        literal(parts.months(), DataType.INTERVAL_MONTHS),
        literal(parts.days(), DataType.INTERVAL_MICROS),
        literal(parts.time(), DataType.INTERVAL_MICROS));
  }

  private static @Nullable Expr literal(@Nullable Object value, DataType type) {
    return value == null ? null : new Literal(value, type);
  }

  static Span of(Expr interval) {
    return interval.type().kind() == TypeKind.INTERVAL_MONTHS
        ? new Span(interval, null, null)
        : new Span(null, interval, null);
  }

  static Span one(SqlIntervalQualifier unit) {
    return of(IntervalParser.parts("1 " + Intervals.unit(unit)));
  }

  /** Whether the syntax alone says that this is an interval. */
  static boolean isWritten(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return Intervals.isLiteral(node);
    }
    return switch (call.getKind()) {
      case INTERVAL -> true;
      case CAST -> Casts.isToInterval(call);
      case MINUS_PREFIX, DIVIDE -> isWritten(call.operand(0));
      case TIMES -> isWritten(call.operand(1)) || isWritten(call.operand(0));
      case PLUS, MINUS -> isWritten(call.operand(1)) && isWritten(call.operand(0));
      default -> false;
    };
  }

  /** For a node that {@link #isWritten}. */
  static Span bind(SqlNode node, ExpressionScope scope) {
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
                  scope.conversions().suggest(Expressions.bind(first, scope), DataType.BIGINT),
                  scope);
      case CAST -> cast(Expressions.bind(first, scope), call.operand(1), scope);
      case MINUS_PREFIX -> bind(first, scope).map(Span::negate);
      case PLUS -> bind(first, scope).plus(bind(call.operand(1), scope));
      case MINUS -> bind(first, scope).plus(bind(call.operand(1), scope).map(Span::negate));
      case TIMES, DIVIDE ->
          call.getKind() == SqlKind.DIVIDE || isWritten(first)
              ? bind(first, scope).scaled(operator, Expressions.bind(call.operand(1), scope), scope)
              : bind(call.operand(1), scope)
                  .scaled(operator, Expressions.bind(first, scope), scope);
      default -> throw SqlState.unexpected(call.getKind());
    };
  }

  /** Computed text, as in {@code (n || ' months')::interval}, may turn out to have any part. */
  private static Span cast(Expr value, SqlNode target, ExpressionScope scope) {
    if (value.type().kind() != TypeKind.VARCHAR
        || value instanceof Literal
        || target instanceof SqlIntervalQualifier) {
      return Casts.toInterval(value, target, Expr.Cast.Mode.EXPLICIT, scope);
    }
    Expr text = scope.repeatable(value);
    return new Span(
        Functions.call(IntervalFunctions.MONTHS_IN, text),
        Functions.call(IntervalFunctions.DAYS_IN, text),
        Functions.call(IntervalFunctions.TIME_IN, text));
  }

  Span scaled(String operator, Expr by, ExpressionScope scope) {
    Expr factor =
        scope.repeatable(scope.conversions().suggest(Literals.asNumber(by), DataType.DOUBLE));
    return map(part -> Functions.call(operator, part, factor));
  }

  private Span map(UnaryOperator<Expr> change) {
    return new Span(
        months == null ? null : change.apply(months),
        days == null ? null : change.apply(days),
        time == null ? null : change.apply(time));
  }

  private Span plus(Span other) {
    return new Span(sum(months, other.months), sum(days, other.days), sum(time, other.time));
  }

  private static @Nullable Expr sum(@Nullable Expr left, @Nullable Expr right) {
    return left == null ? right : right == null ? left : Functions.call("+", left, right);
  }

  private static Expr negate(Expr part) {
    return Functions.call("negate", part);
  }

  /** The interval as one value, which cannot hold both months and less. */
  Expr asOne() {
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

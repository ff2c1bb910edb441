package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.parse.query.GroupsUnit;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall.Bound;
import dev.anabranch.engine.plan.WindowCall.Exclusion;
import dev.anabranch.engine.plan.WindowCall.Frame;
import dev.anabranch.engine.plan.WindowCall.Side;
import dev.anabranch.engine.plan.WindowCall.Unit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** The frame clause of a window. */
final class FrameClauses {
  private FrameClauses() {}

  /** A frame and its window's order, whose key a {@code RANGE} with offsets may have widened. */
  record Framed(Frame frame, List<SortKey> order) {}

  private record End(Side side, @Nullable Expr offset) {
    End(Side side) {
      this(side, null);
    }
  }

  static Framed bind(SqlWindow window, List<SortKey> order, ExpressionScope scope) {
    SqlNode lower = window.getLowerBound();
    if (lower == null && window.getUpperBound() == null) {
      return new Framed(Frame.DEFAULT, order);
    }
    Unit unit = GroupsUnit.isIn(window) ? Unit.GROUPS : window.isRows() ? Unit.ROWS : Unit.RANGE;
    End start = end(lower, true, scope);
    End end = end(window.getUpperBound(), false, scope);
    if (lower == null
        || start.side() == Side.UNBOUNDED_FOLLOWING
        || end.side() == Side.UNBOUNDED_PRECEDING
        || start.side().compareTo(end.side()) > 0) {
      throw SqlState.WINDOWING_ERROR.error("The window's frame ends before it starts.");
    } else if (unit == Unit.GROUPS && order.isEmpty()) {
      throw SqlState.WINDOWING_ERROR.error("A GROUPS frame needs an ORDER BY in its window.");
    }
    Exclusion exclusion = exclusion(window.getExclude());
    if (unit == Unit.RANGE && (start.offset() != null || end.offset() != null)) {
      return range(start, end, exclusion, order, scope);
    }
    return new Framed(
        new Frame(unit, counted(start, scope), counted(end, scope), exclusion), order);
  }

  private static End end(@Nullable SqlNode bound, boolean first, ExpressionScope scope) {
    if (bound == null || SqlWindow.isCurrentRow(bound)) {
      return new End(Side.CURRENT_ROW);
    } else if (SqlWindow.isUnboundedPreceding(bound)) {
      return new End(Side.UNBOUNDED_PRECEDING);
    } else if (SqlWindow.isUnboundedFollowing(bound)) {
      return new End(Side.UNBOUNDED_FOLLOWING);
    }

    SqlNode written = ((SqlCall) bound).operand(0);
    Expr offset = scope.conversions().asNumber(Expressions.bind(written, scope));
    if (offset instanceof Literal literal && literal.value() instanceof String text) {
      offset = Intervals.of(text);
    }
    offset = inlined(offset, scope);
    if (!Exprs.contains(offset, part -> part instanceof Column || part instanceof Expr.Parameter)
        && !isSize(scope.environment().namespace().evaluate(offset))) {
      throw SqlState.INVALID_FRAME_OFFSET.error(
          "The offset at the %s of a frame must be a number or an interval that is not negative.",
          first ? "start" : "end");
    }
    return new End(bound.getKind() == SqlKind.PRECEDING ? Side.PRECEDING : Side.FOLLOWING, offset);
  }

  private static Expr inlined(Expr value, ExpressionScope scope) {
    return scope.conversions().inline(value).mapArguments(part -> inlined(part, scope));
  }

  private static boolean isSize(@Nullable Object offset) {
    return (offset instanceof Number number && number.doubleValue() >= 0)
        || (offset instanceof Interval interval && interval.wholeDays() >= 0);
  }

  private static Exclusion exclusion(SqlLiteral exclude) {
    if (SqlWindow.isExcludeCurrentRow(exclude)) {
      return Exclusion.CURRENT_ROW;
    } else if (SqlWindow.isExcludeGroup(exclude)) {
      return Exclusion.GROUP;
    }
    return SqlWindow.isExcludeTies(exclude) ? Exclusion.TIES : Exclusion.NONE;
  }

  private static Bound counted(End end, ExpressionScope scope) {
    Expr offset = end.offset();
    if (offset != null
        && !offset.type().kind().isNumeric()
        && !Conversions.isUntypedParameter(offset)) {
      throw SqlState.TYPE_MISMATCH.error(
          "ROWS and GROUPS count in numbers, not in %s. Use RANGE.", offset.type());
    }
    return new Bound(
        end.side(),
        offset == null ? null : scope.column(scope.conversions().convert(offset, DataType.BIGINT)));
  }

  private static Framed range(
      End start, End end, Exclusion exclusion, List<SortKey> order, ExpressionScope scope) {
    if (order.size() != 1) {
      throw SqlState.WINDOWING_ERROR.error(
          "A RANGE frame with an offset needs exactly one ORDER BY key.");
    }
    SortKey sort = order.get(0);
    Expr key = widened(sort.column());
    Expr from = moved(key, start, sort.descending(), scope);
    Expr to = moved(key, end, sort.descending(), scope);
    List<Expr> values = scope.conversions().unify(List.of(key, from, to), "RANGE");
    Bound first =
        new Bound(start.side(), start.offset() == null ? null : scope.column(values.get(1)));
    Bound last = new Bound(end.side(), end.offset() == null ? null : scope.column(values.get(2)));
    return new Framed(
        new Frame(Unit.RANGE, first, last, exclusion),
        List.of(new SortKey(scope.column(values.get(0)), sort.descending(), sort.nullsFirst())));
  }

  /** A key with the same order that neither overflows nor wraps at midnight when it is moved. */
  private static Expr widened(Column key) {
    return switch (key.type().kind().family()) {
      case INTEGER ->
          Exprs.cast(
              key,
              key.type().kind() == TypeKind.BIGINT ? DataType.decimal(19, 0) : DataType.BIGINT);
      case DATETIME ->
          key.type().kind().hasDate()
              ? key
              : Functions.call("-", key, new Literal(LocalTime.MIDNIGHT, DataType.TIME));
      case TEXT ->
          throw SqlState.NOT_SUPPORTED.error(
              "A RANGE frame with an offset is not supported over text.");
      case NULL, BOOLEAN, FLOATING_POINT, DECIMAL, BINARY, UUID, INTERVAL, NESTED -> key;
    };
  }

  private static Expr moved(Expr key, End end, boolean descending, ExpressionScope scope) {
    boolean down = (end.side() == Side.PRECEDING) != descending;
    return end.offset() == null
        ? key
        : Arithmetic.apply(down ? "-" : "+", key, end.offset(), scope);
  }
}

package dev.anabranch.engine.expression;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A branch-free range test on an integer, decimal or time, which gathers nothing. A lower and an
 * upper bound on one value cost a single comparison.
 */
final class RangeCondition implements Condition {
  /** {@code direction} is 1 for a lower bound, -1 for an upper one, and 0 for both. */
  private record Bound(Node value, int direction, boolean inclusive) {}

  private final Node operand;
  private final List<Bound> bounds = new ArrayList<>();
  private long lowest;
  private long highest;
  private boolean openBelow;
  private boolean openAbove;

  private RangeCondition(Node operand, Bound bound) {
    this.operand = operand;
    bounds.add(bound);
  }

  /** The condition as a range, if it compares a value that {@code scope} has with a constant. */
  static @Nullable RangeCondition of(Expr condition, ActiveRows scope, boolean getsAllRows) {
    if (!(condition instanceof Expr.Call call)) {
      return null;
    }
    int direction =
        switch (call.function()) {
          case "<", "<=" -> -1;
          case ">", ">=" -> 1;
          default -> 0;
        };
    if (direction == 0 && !call.function().equals("=")) {
      return null;
    }
    boolean flipped = isBound(call.arguments().get(0));
    Expr value = call.arguments().get(flipped ? 1 : 0);
    Expr constant = call.arguments().get(flipped ? 0 : 1);
    if (!isBound(constant)
        || value.type().layout() != TypeKind.Layout.LONG
        || value.type().kind() != constant.type().kind()
        || value.type().scale() != constant.type().scale()
        || !(getsAllRows || scope.provides(value))) {
      return null;
    }
    return new RangeCondition(
        scope.compile(value),
        new Bound(
            scope.compile(constant),
            flipped ? -direction : direction,
            call.function().endsWith("=")));
  }

  /** Whether it is one value for the whole run, which cannot fail, and a decimal's fits a long. */
  private static boolean isBound(Expr constant) {
    if (constant instanceof Expr.Literal literal) {
      return !(literal.value() instanceof BigDecimal number)
          || number.setScale(literal.type().scale()).precision() <= Decimals.LONG_DIGITS;
    }
    Expr source =
        constant instanceof Expr.Cast cast && !Functions.canFail(cast) ? cast.value() : constant;
    return source instanceof Expr.Parameter && constant.type().precision() <= Decimals.LONG_DIGITS;
  }

  /** Intersects this range with {@code other}, if that is a range on the same value. */
  boolean absorb(Condition other) {
    if (!(other instanceof RangeCondition range) || range.operand != operand) {
      return false;
    }
    bounds.addAll(range.bounds);
    return true;
  }

  /** Reads the bounds, which may be parameters. Returns false if no value is within them. */
  private boolean resolve() {
    lowest = Long.MIN_VALUE;
    highest = Long.MAX_VALUE;
    openBelow = true;
    openAbove = true;
    for (Bound bound : bounds) {
      Vector value = bound.value().get().values();
      long number = value.longs()[0];
      long last = bound.direction() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
      if (value.isNull(0) || (!bound.inclusive() && number == last)) {
        return false;
      }
      if (bound.direction() >= 0) {
        lowest = Math.max(lowest, bound.inclusive() ? number : number + 1);
        openBelow = false;
      }
      if (bound.direction() <= 0) {
        highest = Math.min(highest, bound.inclusive() ? number : number - 1);
        openAbove = false;
      }
    }
    return lowest <= highest;
  }

  @Override
  public int select(int[] rows, int count, int[] rowsOut) {
    Vector vector = operand.get();
    if (!resolve()) {
      return 0;
    }
    boolean dictionary = vector.encoding() == Vector.Encoding.DICTIONARY;
    Vector values = dictionary ? vector.values() : vector.flat();
    int[] ids = dictionary ? vector.ids() : Vectors.allRows(vector.size());
    if (values.highs() != null) {
      return selectWide(vector.flat(), rows, count, rowsOut);
    }
    int kept;
    if (dictionary) {
      kept = selectByIds(values.longs(), ids, rows, count, rowsOut);
    } else if (count == vector.size()) {
      kept = selectAll(values.longs(), count, rowsOut);
    } else {
      kept = selectSome(values.longs(), rows, count, rowsOut);
    }
    boolean[] nulls = values.nulls();
    return nulls == null ? kept : dropNulls(nulls, ids, rowsOut, kept);
  }

  /** 1 if {@code offset} is at most {@code span}, both unsigned: the subtraction's borrow. */
  private static int within(long offset, long span) {
    return (int) (~((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63);
  }

  private int selectAll(long[] values, int count, int[] rowsOut) {
    long low = lowest;
    long span = highest - lowest;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      rowsOut[kept] = row;
      kept += within(values[row] - low, span);
    }
    return kept;
  }

  private int selectSome(long[] values, int[] rows, int count, int[] rowsOut) {
    long low = lowest;
    long span = highest - lowest;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rowsOut[kept] = row;
      kept += within(values[row] - low, span);
    }
    return kept;
  }

  private int selectByIds(long[] values, int[] ids, int[] rows, int count, int[] rowsOut) {
    long low = lowest;
    long span = highest - lowest;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rowsOut[kept] = row;
      kept += within(values[ids[row]] - low, span);
    }
    return kept;
  }

  private static int dropNulls(boolean[] nulls, int[] ids, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += nulls[ids[row]] ? 0 : 1;
    }
    return kept;
  }

  private int selectWide(Vector flat, int[] rows, int count, int[] rowsOut) {
    long[] highs = requireNonNull(flat.highs());
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long low = flat.longs()[row];
      boolean beyond = highs[row] < 0 ? openBelow : openAbove;
      boolean passes = highs[row] == low >> 63 ? low >= lowest && low <= highest : beyond;
      rowsOut[kept] = row;
      kept += passes && !flat.isNull(row) ? 1 : 0;
    }
    return kept;
  }
}

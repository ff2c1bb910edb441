package dev.anabranch.engine.expression;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * A branch-free range test on an integer, decimal or time, which gathers nothing. A lower and an
 * upper bound on one value cost a single comparison.
 */
final class RangeCondition implements Condition {
  private final Node operand;
  private long lowest = Long.MIN_VALUE;
  private long highest = Long.MAX_VALUE;
  private boolean openBelow = true;
  private boolean openAbove = true;

  private RangeCondition(Node operand) {
    this.operand = operand;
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
    boolean flipped = ActiveRows.isConstant(call.arguments().get(0));
    Expr value = call.arguments().get(flipped ? 1 : 0);
    Expr constant = call.arguments().get(flipped ? 0 : 1);
    if (!ActiveRows.isConstant(constant)
        || value.type().layout() != TypeKind.Layout.LONG
        || value.type().kind() != constant.type().kind()
        || value.type().scale() != constant.type().scale()
        || !(getsAllRows || scope.provides(value))) {
      return null;
    }
    Vector bound = scope.constantValue(constant);
    long number = bound.longs()[0];
    if (bound.isNull(0)
        || bound.highs() != null
        || number == Long.MIN_VALUE
        || number == Long.MAX_VALUE) {
      return null;
    }
    RangeCondition range = new RangeCondition(scope.compile(value));
    range.limit(flipped ? -direction : direction, number, call.function().endsWith("="));
    return range;
  }

  private void limit(int direction, long bound, boolean inclusive) {
    if (direction >= 0) {
      lowest = inclusive ? bound : bound + 1;
      openBelow = false;
    }
    if (direction <= 0) {
      highest = inclusive ? bound : bound - 1;
      openAbove = false;
    }
  }

  /** Intersects this range with {@code other}, if that is a range on the same value. */
  boolean absorb(Condition other) {
    if (!(other instanceof RangeCondition range) || range.operand != operand) {
      return false;
    }
    lowest = Math.max(lowest, range.lowest);
    highest = Math.min(highest, range.highest);
    openBelow &= range.openBelow;
    openAbove &= range.openAbove;
    return true;
  }

  @Override
  public int select(int[] rows, int count, int[] rowsOut) {
    Vector vector = operand.get();
    if (lowest > highest) {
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

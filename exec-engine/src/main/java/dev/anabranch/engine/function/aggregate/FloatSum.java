package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;

/**
 * Sums and averages doubles. A partial sum that would overflow is moved to a scaled carry, so only
 * a final result can overflow.
 */
final class FloatSum implements Accumulator {
  private static final double CARRY_UNIT = 0x1p64;

  private final boolean averages;
  private final Count counts = new Count();
  private double[] sums = {};

  /** Each group's carry, in {@link #CARRY_UNIT}s. Grown on demand, so it may lack later groups. */
  private double[] carries = {};

  FloatSum(boolean averages) {
    this.averages = averages;
  }

  @Override
  public void ensureGroups(int count) {
    counts.ensureGroups(count);
    sums = GroupArrays.grow(sums, count);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    double[] values = arguments[0].flat().doubles();
    boolean[] nulls = arguments[0].flat().nulls();
    double[] totals = sums;
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        totals[groupIds[row]] = plus(groupIds[row], totals[groupIds[row]], values[row]);
      }
    }
    if (averages || !counts.noneEmpty()) {
      counts.add(groupIds, arguments, count);
    }
  }

  @Override
  public void addToGroup(int group, Vector[] arguments, int count) {
    double[] values = arguments[0].flat().doubles();
    boolean[] nulls = arguments[0].flat().nulls();
    double sum = 0;
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        sum = plus(group, sum, values[row]);
      }
    }
    sums[group] = plus(group, sums[group], sum);
    counts.addToGroup(group, arguments, count);
  }

  private double plus(int group, double left, double right) {
    double sum = left + right;
    if (Math.abs(sum) > Double.MAX_VALUE && Double.isFinite(left) && Double.isFinite(right)) {
      carry(group, left / CARRY_UNIT + right / CARRY_UNIT);
      return 0;
    }
    return sum;
  }

  private void carry(int group, double units) {
    carries = GroupArrays.grow(carries, group + 1);
    carries[group] += units;
  }

  private double carried(int group) {
    return group < carries.length ? carries[group] : 0;
  }

  private double quotient(int group, double divisor) {
    if (carried(group) == 0) {
      return sums[group] / divisor;
    }
    double result = (carried(group) + sums[group] / CARRY_UNIT) / divisor * CARRY_UNIT;
    if (Double.isInfinite(result) && Double.isFinite(sums[group])) {
      throw Failures.overflow("a sum", DataType.DOUBLE);
    }
    return result;
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    FloatSum other = (FloatSum) source;
    for (int i = 0; i < count; i++) {
      int group = targetGroups[i];
      sums[group] = plus(group, sums[group], other.sums[sourceGroups[i]]);
      if (other.carried(sourceGroups[i]) != 0) {
        carry(group, other.carried(sourceGroups[i]));
      }
    }
    counts.merge(other.counts, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int row = 0; row < count; row++) {
      long rows = counts.of(from + row);
      if (rows == 0) {
        out.setNull(row);
      } else {
        out.doubles()[row] = quotient(from + row, averages ? (double) rows : 1);
      }
    }
  }

  @Override
  public long retainedBytes() {
    return counts.retainedBytes() + 8L * sums.length + 8L * carries.length;
  }
}

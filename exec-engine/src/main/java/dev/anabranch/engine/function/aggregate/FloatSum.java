package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;

/** Sums and averages doubles. */
final class FloatSum implements Accumulator {
  private final boolean averages;
  private final Count counts = new Count();
  private double[] sums = {};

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
        totals[groupIds[row]] = plus(totals[groupIds[row]], values[row]);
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
        sum = plus(sum, values[row]);
      }
    }
    sums[group] = plus(sums[group], sum);
    counts.addToGroup(group, arguments, count);
  }

  private static double plus(double left, double right) {
    double sum = left + right;
    if (Math.abs(sum) > Double.MAX_VALUE && Double.isFinite(left) && Double.isFinite(right)) {
      throw Failures.overflow("a sum", DataType.DOUBLE);
    }
    return sum;
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    FloatSum other = (FloatSum) source;
    for (int i = 0; i < count; i++) {
      sums[targetGroups[i]] = plus(sums[targetGroups[i]], other.sums[sourceGroups[i]]);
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
        out.doubles()[row] = sums[from + row] / (averages ? (double) rows : 1);
      }
    }
  }

  @Override
  public long retainedBytes() {
    return counts.retainedBytes() + 8L * sums.length;
  }
}

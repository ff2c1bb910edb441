package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.operator.TimeArithmetic;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;

/** Sums and averages intervals, part by part. */
final class IntervalSum implements Accumulator {
  private static final int PARTS = 3;

  private final boolean averages;
  private final Count counts = new Count();
  private long[] sums = {};

  IntervalSum(boolean averages) {
    this.averages = averages;
  }

  @Override
  public void ensureGroups(int count) {
    counts.ensureGroups(count);
    sums = GroupArrays.grow(sums, Math.multiplyExact(count, PARTS));
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    Vector values = arguments[0].flat();
    for (int part = 0; part < PARTS; part++) {
      long[] numbers = values.child(part).longs();
      for (int row = 0; row < count; row++) {
        addTo(groupIds[row] * PARTS + part, values.isNull(row) ? 0 : numbers[row]);
      }
    }
    counts.add(groupIds, arguments, count);
  }

  private void addTo(int slot, long number) {
    try {
      sums[slot] = Math.addExact(sums[slot], number);
    } catch (ArithmeticException e) {
      throw tooLong();
    }
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    IntervalSum other = (IntervalSum) source;
    for (int i = 0; i < count; i++) {
      for (int part = 0; part < PARTS; part++) {
        addTo(targetGroups[i] * PARTS + part, other.sums[sourceGroups[i] * PARTS + part]);
      }
    }
    counts.merge(other.counts, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int row = 0; row < count; row++) {
      long rows = counts.of(from + row);
      int at = (from + row) * PARTS;
      Interval sum = new Interval((int) sums[at], (int) sums[at + 1], sums[at + 2]);
      if (sum.months() != sums[at] || sum.days() != sums[at + 1]) {
        throw tooLong();
      }
      Values.set(
          out,
          row,
          rows == 0
              ? null
              : averages ? TimeArithmetic.quotient(sum, BigDecimal.valueOf(rows)) : sum);
    }
  }

  private static AnabranchException tooLong() {
    return SqlState.DATETIME_OVERFLOW.error("A sum is out of range for INTERVAL.");
  }

  @Override
  public long retainedBytes() {
    return counts.retainedBytes() + 8L * sums.length;
  }
}

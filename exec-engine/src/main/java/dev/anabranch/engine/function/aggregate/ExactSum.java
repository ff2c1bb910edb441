package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Sums and averages integers and decimals without loss. A total is {@code carry * 2^64 + sum}, both
 * signed; the carries exist only once some sum has wrapped around.
 */
final class ExactSum implements Accumulator {
  private final int scale;
  private final boolean averages;
  private final Count counts = new Count();
  private long[] sums = {};
  private long[] carries = {};
  private long[] zeroed = {};

  ExactSum(Resolved call, boolean averages) {
    this.scale = call.argumentTypes().get(0).scale();
    this.averages = averages;
  }

  @Override
  public void ensureGroups(int count) {
    counts.ensureGroups(count);
    sums = GroupArrays.grow(sums, count);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    Vector values = arguments[0].flat();
    if (values.highs() == null) {
      long[] numbers = zeroForNull(values, count);
      int row = addUntilWrap(sums, groupIds, numbers, 0, count);
      while (row < count) {
        addOne(groupIds[row], numbers[row]);
        row = addUntilWrap(sums, groupIds, numbers, row + 1, count);
      }
    } else {
      for (int row = 0; row < count; row++) {
        addRow(groupIds[row], values, row);
      }
    }
    if (averages || !counts.noneEmpty()) {
      counts.add(groupIds, arguments, count);
    }
  }

  private long[] zeroForNull(Vector values, int count) {
    long[] numbers = values.longs();
    boolean[] nulls = values.nulls();
    if (nulls == null) {
      return numbers;
    }
    zeroed = GroupArrays.grow(zeroed, count);
    long[] results = zeroed;
    for (int row = 0; row < count; row++) {
      results[row] = numbers[row] & (nulls[row] ? 0 : -1);
    }
    return results;
  }

  /**
   * Stops at the first row that would overflow and returns it, which keeps calls out of the loop.
   */
  private static int addUntilWrap(
      long[] sums, int[] groupIds, long[] numbers, int from, int count) {
    for (int row = from; row < count; row++) {
      int group = groupIds[row];
      long before = sums[group];
      long number = numbers[row];
      long after = before + number;
      if (((before ^ after) & (number ^ after)) < 0) {
        return row;
      }
      sums[group] = after;
    }
    return count;
  }

  @Override
  public void addToGroup(int group, Vector[] arguments, int count) {
    Vector values = arguments[0].flat();
    counts.addToGroup(group, arguments, count);
    if (values.highs() == null) {
      long[] numbers = zeroForNull(values, count);
      // The halves are summed apart, so that neither can wrap.
      long high = 0;
      long low = 0;
      for (int row = 0; row < count; row++) {
        high += numbers[row] >> Integer.SIZE;
        low += numbers[row] & 0xFFFF_FFFFL;
      }
      addOne(group, low);
      addOne(group, high << Integer.SIZE);
      carry(group, (high >> Integer.SIZE) - (high << Integer.SIZE >> 63));
      return;
    }
    for (int row = 0; row < count; row++) {
      addRow(group, values, row);
    }
  }

  private void addRow(int group, Vector values, int row) {
    if (!values.isNull(row)) {
      long low = values.longs()[row];
      long[] highs = values.highs();
      addOne(group, low);
      if (highs != null) {
        carry(group, highs[row] - (low >> 63));
      }
    }
  }

  private void addOne(int group, long number) {
    long before = sums[group];
    long after = before + number;
    sums[group] = after;
    if (((before ^ after) & (number ^ after)) < 0) {
      carry(group, number < 0 ? -1 : 1);
    }
  }

  private void carry(int group, long amount) {
    if (amount != 0) {
      carries = GroupArrays.grow(carries, sums.length);
      try {
        carries[group] = Math.addExact(carries[group], amount);
      } catch (ArithmeticException e) {
        throw SqlState.OVERFLOW.error(
            e, "Overflow: a sum needs more than 38 digits. Sum it as DOUBLE.");
      }
    }
  }

  private long carryOf(int group) {
    return group < carries.length ? carries[group] : 0;
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    ExactSum other = (ExactSum) source;
    for (int i = 0; i < count; i++) {
      carry(targetGroups[i], other.carryOf(sourceGroups[i]));
      addOne(targetGroups[i], other.sums[sourceGroups[i]]);
    }
    counts.merge(other.counts, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    long largest = Decimals.largest(out.type());
    for (int row = 0; row < count; row++) {
      int group = from + row;
      long sum = sums[group];
      if (counts.of(group) == 0) {
        out.setNull(row);
      } else if (averages) {
        finishAverage(group, out, row);
      } else if (carryOf(group) == 0 && sum <= largest && sum >= -largest) {
        out.setDecimal(row, sum >> 63, sum);
      } else {
        store(total(group), out, row);
      }
    }
  }

  private void finishAverage(int group, Vector out, int row) {
    long rows = counts.of(group);
    long sum = sums[group];
    int shift = out.type().scale() - scale;
    if (out.type().kind() == TypeKind.DOUBLE) {
      out.doubles()[row] = (carryOf(group) * 0x1p64 + (double) sum) / (double) rows;
    } else if (carryOf(group) == 0
        && sum != Long.MIN_VALUE
        && Math.abs(sum) <= Long.MAX_VALUE / Decimals.powerOfTen(shift)) {
      long average = Decimals.roundedQuotient(sum * Decimals.powerOfTen(shift), rows);
      out.setDecimal(row, average >> 63, average);
    } else {
      store(
          total(group).divide(BigDecimal.valueOf(rows), out.type().scale(), RoundingMode.HALF_UP),
          out,
          row);
    }
  }

  private BigDecimal total(int group) {
    BigInteger carried = BigInteger.valueOf(carryOf(group)).shiftLeft(64);
    return new BigDecimal(carried.add(BigInteger.valueOf(sums[group])), scale);
  }

  private static void store(BigDecimal value, Vector out, int row) {
    if (out.type().kind() == TypeKind.DECIMAL) {
      Decimals.set(out, row, value);
    } else {
      out.longs()[row] = Decimals.fit(value, out.type()).longValue();
    }
  }

  @Override
  public long retainedBytes() {
    return counts.retainedBytes() + 8L * sums.length + 8L * carries.length;
  }
}

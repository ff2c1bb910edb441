package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Counts rows, or those where no argument is null. Sums count with it too. */
final class Count implements Accumulator {
  private long[] counts = {};
  private int groups;
  private int firstEmpty;

  long of(int group) {
    return counts[group];
  }

  /** Whether every group has a row, after which a plain sum has no need to count. */
  boolean noneEmpty() {
    while (firstEmpty < groups && counts[firstEmpty] > 0) {
      firstEmpty++;
    }
    return firstEmpty == groups;
  }

  @Override
  public void ensureGroups(int count) {
    groups = Math.max(groups, count);
    counts = GroupArrays.grow(counts, count);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    long[] totals = counts;
    boolean[] nulls = nullsOf(arguments);
    if (nulls == null) {
      for (int row = 0; row < count; row++) {
        totals[groupIds[row]]++;
      }
    } else {
      for (int row = 0; row < count; row++) {
        totals[groupIds[row]] += nulls[row] ? 0 : 1;
      }
    }
  }

  @Override
  public void addToGroup(int group, Vector[] arguments, int count) {
    boolean[] nulls = nullsOf(arguments);
    int missing = 0;
    for (int row = 0; nulls != null && row < count; row++) {
      missing += nulls[row] ? 1 : 0;
    }
    counts[group] += count - missing;
  }

  private static boolean @Nullable [] nullsOf(Vector[] arguments) {
    boolean[] merged = null;
    for (Vector argument : arguments) {
      boolean decodingIsIdle =
          argument.encoding() != Vector.Encoding.FLAT && argument.values().nulls() == null;
      boolean[] nulls = decodingIsIdle ? null : argument.flat().nulls();
      if (merged == null) {
        merged = nulls;
      } else if (nulls != null) {
        merged = merged.clone();
        for (int row = 0; row < argument.size(); row++) {
          merged[row] |= nulls[row];
        }
      }
    }
    return merged;
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    long[] other = ((Count) source).counts;
    for (int i = 0; i < count; i++) {
      counts[targetGroups[i]] += other[sourceGroups[i]];
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    System.arraycopy(counts, from, out.longs(), 0, count);
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }
}

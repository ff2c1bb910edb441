package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;

/**
 * Arg-min and arg-max for any types: keeps each group's row with the best last argument, or the
 * first such on a tie. The result is that row's first argument.
 */
final class ArgMinMax implements Accumulator {
  private static final int TOLERATED_GARBAGE = 1024;

  /** Which row a group keeps. Only the last two take one whose last argument is null. */
  enum Preference {
    LEAST,
    GREATEST,
    FIRST_NOT_NULL,
    FIRST,
    LAST
  }

  private final Preference preference;
  private final Vector[] kept;
  private final int[] oneRow = new int[1];

  /** For each group, its row of {@link #kept}. Row 0 is null, for groups that have none. */
  private int[] positions = {};

  private int groups;

  ArgMinMax(Resolved call, Preference preference) {
    this.preference = preference;
    kept =
        call.argumentTypes().stream().map(type -> Values.single(type, null)).toArray(Vector[]::new);
  }

  @Override
  public void ensureGroups(int count) {
    groups = Math.max(groups, count);
    positions = GroupArrays.grow(positions, count);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    for (int row = 0; row < count; row++) {
      offer(groupIds[row], arguments, row);
    }
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    ArgMinMax other = (ArgMinMax) source;
    for (int i = 0; i < count; i++) {
      if (other.positions[sourceGroups[i]] != 0) {
        offer(targetGroups[i], other.kept, other.positions[sourceGroups[i]]);
      }
    }
  }

  private boolean prefers(Vector keys, int row, int position) {
    Vector held = kept[kept.length - 1];
    return switch (preference) {
      case LEAST ->
          !keys.isNull(row) && (position == 0 || Ordering.compare(keys, row, held, position) < 0);
      case GREATEST ->
          !keys.isNull(row) && (position == 0 || Ordering.compare(keys, row, held, position) > 0);
      case FIRST_NOT_NULL -> position == 0 && !keys.isNull(row);
      case FIRST -> position == 0;
      case LAST -> true;
    };
  }

  private void offer(int group, Vector[] candidates, int row) {
    if (!prefers(candidates[kept.length - 1], row, positions[group])) {
      return;
    }
    oneRow[0] = row;
    positions[group] = kept[0].size();
    for (int i = 0; i < kept.length; i++) {
      Vectors.append(candidates[i], oneRow, 1, kept[i]);
    }
    if (kept[0].size() > 2L * groups + TOLERATED_GARBAGE) {
      dropReplacedRows();
    }
  }

  private void dropReplacedRows() {
    for (int i = 0; i < kept.length; i++) {
      Vector live = Values.single(kept[i].type(), null);
      Vectors.append(kept[i], positions, groups, live);
      kept[i] = live;
    }
    for (int group = 0; group < groups; group++) {
      positions[group] = positions[group] == 0 ? 0 : group + 1;
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(0);
    Vectors.append(kept[0], Arrays.copyOfRange(positions, from, from + count), count, out);
  }

  @Override
  public long retainedBytes() {
    return 4L * positions.length
        + kept[0].retainedBytes()
        + (kept.length > 1 ? kept[1].retainedBytes() : 0);
  }
}

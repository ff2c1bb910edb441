package dev.anabranch.engine.function;

import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/**
 * One aggregate function's state for groups numbered from 0, used by one thread at a time.
 * Arguments have the resolved types and any encoding; whatever is kept of them is copied.
 */
public interface Accumulator {
  /** Makes groups {@code 0..count-1} exist; new ones have seen no row. */
  void ensureGroups(int count);

  /** Adds row i of the arguments to group {@code groupIds[i]}, for the first {@code count} rows. */
  void add(int[] groupIds, Vector[] arguments, int count);

  /** Adds the first {@code count} rows to one group. */
  default void addToGroup(int group, Vector[] arguments, int count) {
    int[] groupIds = new int[count];
    Arrays.fill(groupIds, group);
    add(groupIds, arguments, count);
  }

  /**
   * Adds the rows that group {@code sourceGroups[i]} of {@code source} has seen to group {@code
   * targetGroups[i]}, after its own. The source is of the same function, and is only read.
   */
  void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count);

  /** Resets {@code out} to the results of {@code count} groups. More rows may be added later. */
  void finish(int from, int count, Vector out);

  /** The memory that it holds, and what {@link #finish} will need besides. */
  long retainedBytes();

  /** Whether a group's state grows with its rows. */
  default boolean keepsRows() {
    return false;
  }
}

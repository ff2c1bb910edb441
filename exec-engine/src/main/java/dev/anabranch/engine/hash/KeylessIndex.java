package dev.anabranch.engine.hash;

import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** With no key, every row matches every row: the index of a nested loop. */
final class KeylessIndex implements KeyIndex {
  private final int[] next;
  private final int first;

  KeylessIndex(int count, boolean @Nullable [] leftOut) {
    next = new int[count];
    int following = -1;
    for (int row = count - 1; row >= 0; row--) {
      next[row] = following;
      following = leftOut != null && leftOut[row] ? following : row;
    }
    first = following;
  }

  @Override
  public int find(Vector[] keys, int count, int[] rows, int[] firstMatches) {
    System.arraycopy(Vectors.allRows(count), 0, rows, 0, count);
    Arrays.fill(firstMatches, 0, count, first);
    return first < 0 ? 0 : count;
  }

  @Override
  public int @Nullable [] next() {
    return first < 0 || next[first] < 0 ? null : next;
  }
}

package dev.anabranch.engine.hash;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A join index for one integer key in a small range, with no hashing or key comparison: a key's
 * rank in a {@link DenseSet} is a perfect hash.
 */
final class DenseIndex implements KeyIndex {
  private static final int ROWS_BETWEEN_CHECKS = 1 << 20;

  private final DenseSet members;
  private final int[] counts;
  private final int[] firstRows;
  private final int @Nullable [] next;

  DenseIndex(
      DenseSet members,
      long[] keys,
      int count,
      boolean @Nullable [] leftOut,
      KeyIndex.Parallel parallel) {
    this.members = members;
    this.counts = members.countsBeforeWords();
    this.firstRows = new int[counts[counts.length - 1]];
    if (leftOut == null && firstRows.length == count) {
      // No key repeats, so threads write to different places.
      new Shares(count)
          .run(
              parallel,
              (share, from, to) -> {
                for (int row = from; row < to; row++) {
                  firstRows[members.rank(keys[row], counts)] = row;
                }
              });
      this.next = null;
      return;
    }
    Arrays.fill(firstRows, -1);
    int[] links = null;
    for (int end = count; end > 0; end -= ROWS_BETWEEN_CHECKS) {
      Cancellation.current().check();
      links = link(keys, Math.max(0, end - ROWS_BETWEEN_CHECKS), end, count, leftOut, links);
    }
    this.next = links;
  }

  /** Prepends the rows to their chains. The links are allocated only once a key repeats. */
  private int @Nullable [] link(
      long[] keys,
      int from,
      int end,
      int count,
      boolean @Nullable [] leftOut,
      int @Nullable [] known) {
    int[] links = known;
    for (int row = end - 1; row >= from; row--) {
      if (leftOut == null || !leftOut[row]) {
        int rank = members.rank(keys[row], counts);
        if (links == null && firstRows[rank] >= 0) {
          links = new int[count];
          Arrays.fill(links, -1);
        }
        if (links != null) {
          links[row] = firstRows[rank];
        }
        firstRows[rank] = row;
      }
    }
    return links;
  }

  @Override
  public int find(Vector[] keys, int count, int[] rows, int[] firstMatches) {
    Vector key = keys[0].flat();
    int found = members.select(key, count, rows);
    long[] values = key.longs();
    for (int i = 0; i < found; i++) {
      firstMatches[i] = firstRows[members.rank(values[rows[i]], counts)];
    }
    return found;
  }

  @Override
  public int @Nullable [] next() {
    return next;
  }
}

package dev.anabranch.engine.hash;

import dev.anabranch.storage.vector.Vector;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a join's build side by key. Once built, any number of threads may read it. */
public sealed interface KeyIndex permits DenseIndex, HashIndex, KeylessIndex {
  /** Runs tasks {@code 0..count-1}, perhaps at once, and returns when all are done. */
  interface Parallel {
    Parallel SERIAL =
        new Parallel() {
          @Override
          public void run(int count, IntConsumer task) {
            for (int i = 0; i < count; i++) {
              task.accept(i);
            }
          }

          @Override
          public int threads() {
            return 1;
          }
        };

    void run(int count, IntConsumer task);

    int threads();
  }

  /**
   * Indexes the first {@code count} rows of flat keys, less those left out. Null matches null. With
   * {@code fewProbes}, it is quick to build rather than quick to search.
   */
  static KeyIndex of(
      Vector[] keys,
      int count,
      boolean @Nullable [] leftOut,
      boolean fewProbes,
      Parallel parallel) {
    if (keys.length == 0) {
      return new KeylessIndex(count, leftOut);
    }
    DenseSet dense =
        keys.length == 1 && !indexesNull(keys[0], count, leftOut)
            ? DenseSet.of(keys[0], count, leftOut, fewProbes, parallel)
            : null;
    return dense == null
        ? new HashIndex(keys, count, leftOut, parallel)
        : new DenseIndex(dense, keys[0].longs(), count, leftOut, parallel);
  }

  private static boolean indexesNull(Vector key, int count, boolean @Nullable [] leftOut) {
    boolean[] nulls = key.nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      if (nulls[row] && (leftOut == null || !leftOut[row])) {
        return true;
      }
    }
    return false;
  }

  /**
   * Lists the probing rows that have a match, ascending, each with its first match, and counts
   * them. Both arrays need room for {@code count}.
   */
  int find(Vector[] keys, int count, int[] rows, int[] firstMatches);

  /** For each row, the next one with its key, or -1. Absent if no key repeats. */
  int @Nullable [] next();
}

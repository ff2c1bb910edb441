package dev.anabranch.engine.hash;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A join index for any keys: open addressing with a slot for each distinct key, and a chain of rows
 * behind it. Threads build it together, claiming slots by compare-and-set.
 */
final class HashIndex implements KeyIndex {
  private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int ROWS_PER_TASK = 32_768;

  private final Vector[] stored;
  private final long[] slots;
  private final int[] next;
  private volatile boolean repeats;

  HashIndex(Vector[] keys, int count, boolean @Nullable [] leftOut, Parallel parallel) {
    this.stored = keys;
    this.slots = Slots.forRows(count);
    this.next = new int[count];
    int tasks = (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    // Rows are prepended to their chains, so inserting backwards leaves them in order.
    parallel.run(
        tasks,
        task -> {
          int from = (tasks - 1 - task) * ROWS_PER_TASK;
          insert(from, Math.min(ROWS_PER_TASK, count - from), leftOut);
        });
  }

  private void insert(int from, int count, boolean @Nullable [] leftOut) {
    Cancellation.current().check();
    int[] hashes = new int[count];
    Hashing.hash(stored, from, count, hashes);
    boolean repeated = false;
    for (int i = count - 1; i >= 0; i--) {
      if (leftOut == null || !leftOut[from + i]) {
        repeated |= insert(hashes[i], from + i);
      }
    }
    if (repeated) {
      repeats = true;
    }
  }

  /** Puts the row at the head of its key's chain, and tells whether there was one. */
  private boolean insert(int hash, int row) {
    int at = hash >>> Slots.shift(slots);
    while (true) {
      long slot = (long) SLOTS.getAcquire(slots, at);
      if (slot != 0
          && !(Slots.hash(slot) == hash
              && KeyEquality.equal(stored, row, stored, Slots.row(slot)))) {
        at = (at + 1) & (slots.length - 1);
      } else if (SLOTS.compareAndSet(slots, at, slot, Slots.of(hash, row))) {
        next[row] = Slots.row(slot);
        return slot != 0;
      }
    }
  }

  @Override
  public int find(Vector[] keys, int count, int[] rows, int[] firstMatches) {
    int[] hashes = firstMatches; // Each is read before a match can overwrite it.
    Hashing.hash(keys, count, hashes);
    int shift = Slots.shift(slots);
    int found = 0;
    for (int row = 0; row < count; row++) {
      int match = Slots.row(slots[Slots.findHash(slots, shift, hashes[row])]);
      rows[found] = row;
      firstMatches[found] = match;
      found += ~match >>> 31;
    }
    return KeyEquality.allEqual(keys, rows, stored, firstMatches, found)
        ? found
        : resolveCollisions(keys, rows, firstMatches, found);
  }

  private int resolveCollisions(Vector[] keys, int[] rows, int[] firstMatches, int found) {
    int[] hash = new int[1];
    int kept = 0;
    for (int i = 0; i < found; i++) {
      int match = firstMatches[i];
      if (!KeyEquality.equal(keys, rows[i], stored, match)) {
        Hashing.hash(keys, rows[i], 1, hash);
        match = Slots.row(slots[Slots.findKey(slots, hash[0], keys, rows[i], stored)]);
      }
      rows[kept] = rows[i];
      firstMatches[kept] = match;
      kept += match >= 0 ? 1 : 0;
    }
    return kept;
  }

  @Override
  public int @Nullable [] next() {
    return repeats ? next : null;
  }
}

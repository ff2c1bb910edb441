package dev.anabranch.storage.flush;

import dev.anabranch.storage.tail.Tail;

/**
 * How long a tail may grow before it is flushed.
 *
 * @param commits bounds the records that a new process must read
 */
record TailBound(int commits) {
  /** Each of a remote store's records costs a request. */
  static final int REMOTE_COMMITS = 128;

  private static final long ROWS = 1 << 15;
  private static final long HEAP_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

  /** How many times over the tail has reached the bound. */
  long timesReachedBy(Tail.Size size) {
    return Math.max(
        size.commits() / commits,
        Math.max(Math.max(size.added(), size.removed()) / ROWS, size.heapBytes() / HEAP_BYTES));
  }
}

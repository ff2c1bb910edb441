package dev.anabranch.storage.flush;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.warehouse.Warehouse;

/**
 * How long a tail may grow before it is flushed.
 *
 * @param commits bounds the records that a new process must read
 */
record TailBound(int commits) {
  private static final int DISK_COMMITS = 1024;

  /** Each of a remote store's records costs a request. */
  private static final int REMOTE_COMMITS = 128;

  private static final long ROWS = 1 << 15;
  private static final long HEAP_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

  static TailBound of(Warehouse warehouse, Settings settings) {
    // No new process ever opens a warehouse in memory.
    int most =
        warehouse.isInMemory()
            ? Integer.MAX_VALUE
            : warehouse.isRemote() ? REMOTE_COMMITS : DISK_COMMITS;
    String asked = settings.text(Property.DEBUG_TAIL_COMMITS);
    return new TailBound(asked.isEmpty() ? most : Math.min(most, Integer.parseInt(asked)));
  }

  /** How many times over the tail has reached the bound. */
  long timesReachedBy(Tail.Size size) {
    return Math.max(
        size.commits() / commits,
        Math.max(Math.max(size.added(), size.removed()) / ROWS, size.heapBytes() / HEAP_BYTES));
  }
}

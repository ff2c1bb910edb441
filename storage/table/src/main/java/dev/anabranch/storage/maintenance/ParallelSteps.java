package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Runs a step for each of many items on the I/O pool, so that their requests overlap. */
record ParallelSteps(IoPool ioPool, Cancellation cancellation) {
  /** Items are submitted this many at a time, so that a failure stops the work early. */
  private static final int ROUND = 256;

  <T> void forEach(Collection<T> items, Consumer<T> step) {
    List<T> all = List.copyOf(items);
    for (int start = 0; start < all.size(); start += ROUND) {
      ioPool.map(
          all.subList(start, Math.min(all.size(), start + ROUND)),
          item -> {
            cancellation.check();
            step.accept(item);
            return item;
          });
    }
  }
}

package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Runs a step for each of many items on the I/O pool, so that their requests overlap. */
public record ParallelSteps(IoPool ioPool, Cancellation cancellation) {
  /** Items are submitted this many at a time, so that a failure stops the work early. */
  private static final int ROUND = 256;

  public static <T> List<List<T>> roundsOf(Collection<T> items) {
    List<T> all = List.copyOf(items);
    List<List<T>> rounds = new ArrayList<>();
    for (int start = 0; start < all.size(); start += ROUND) {
      rounds.add(all.subList(start, Math.min(all.size(), start + ROUND)));
    }
    return rounds;
  }

  public <T> void forEach(Collection<T> items, Consumer<T> step) {
    for (List<T> round : roundsOf(items)) {
      ioPool.map(
          round,
          item -> {
            cancellation.check();
            step.accept(item);
            return item;
          });
    }
  }
}

package dev.anabranch.sqllogic.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/**
 * Several processes share a store under a seeded schedule, with delays, lost requests and replies,
 * late writes and crashes. {@code -Dseeds=10000} runs more and prints what they reached; {@code
 * -Dseeds.from} moves the first seed. A failure shows its seed, the calls and the reflog.
 */
class SimulationTest {
  private static final int DEFAULT_SEEDS = 16;
  private static final int MAX_FAILURES = 5;

  /** More than the cores, since a seed also sleeps between retries. */
  private static final int THREADS = 2 * Runtime.getRuntime().availableProcessors();

  @Test
  void everyHistoryFollowsTheModel() throws Exception {
    int seeds = Integer.getInteger("seeds", DEFAULT_SEEDS);
    long from = Long.getLong("seeds.from", 0);
    Simulation.Start start = Simulation.Start.create();
    Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    List<AssertionError> failures = new CopyOnWriteArrayList<>();
    AtomicLong next = new AtomicLong(from);
    Callable<Boolean> worker =
        () -> {
          for (long seed = next.getAndIncrement();
              seed < from + seeds && failures.size() < MAX_FAILURES;
              seed = next.getAndIncrement()) {
            try {
              new Simulation(seed, start, event -> tally.merge(event, 1, Integer::sum)).run();
              tally.merge("seeds passed", 1, Integer::sum);
            } catch (AssertionError e) {
              failures.add(e);
            }
          }
          return true;
        };
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(THREADS, worker))) {
        done.get();
      }
    } finally {
      pool.shutdownNow();
    }
    if (seeds != DEFAULT_SEEDS) {
      tally.forEach((event, times) -> System.out.printf("%,9d  %s%n", times, event));
    }
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
    if (seeds >= DEFAULT_SEEDS) {
      assertThat(tally).containsKeys("Write landed", "Transaction landed", "old commit read");
    }
  }
}

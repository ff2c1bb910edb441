package dev.anabranch.sqllogic.benchmark;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/**
 * Samples how many of a query's threads can run. A thread that waits for a core counts, so the
 * compiler's and the collector's threads do not change the result.
 */
final class SerialShare {
  private final LongAdder alone = new LongAdder();
  private final LongAdder work = new LongAdder();

  /** Runs a query that has run before, so that its workers exist. */
  void sample(Statement statement, String query) throws SQLException {
    Thread caller = Thread.currentThread();
    List<Thread> threads =
        Thread.getAllStackTraces().keySet().stream()
            .filter(
                thread -> thread.equals(caller) || thread.getName().startsWith("anabranch-worker"))
            .toList();
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused =
          sampler.scheduleWithFixedDelay(() -> count(threads), 0, 500, TimeUnit.MICROSECONDS);
      Answer.of(statement, query);
    } finally {
      sampler.shutdownNow();
    }
  }

  private void count(List<Thread> threads) {
    long runnable =
        threads.stream().filter(thread -> thread.getState() == Thread.State.RUNNABLE).count();
    work.add(runnable);
    alone.add(runnable == 1 ? 1 : 0);
  }

  /** The part of all work that one thread did while no other could run, as in Amdahl's law. */
  double percent() {
    return 100 * alone.doubleValue() / work.doubleValue();
  }
}

package dev.anabranch.sqllogic.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs work on several threads at once. {@code -Drounds=n} makes each of them do more. */
final class Racing {
  static final int THREADS = 4;
  static final int ROUNDS = Integer.getInteger("rounds", 6);

  interface Work {
    void run(Connection connection, Random random) throws SQLException;
  }

  private Racing() {}

  static void untilCommitted(Connection connection, Random random, Work work) throws SQLException {
    connection.setAutoCommit(false);
    while (true) {
      try {
        work.run(connection, random);
        connection.commit();
        return;
      } catch (SQLTransactionRollbackException lostRace) {
        assertThat(lostRace.getSQLState()).isIn("40001", "40P01");
        connection.rollback();
      }
    }
  }

  static void race(String url, Work round) throws Exception {
    race(List.of(url), ROUNDS, round);
  }

  /** The threads take the URLs in turn. */
  static void race(List<String> urls, int rounds, Work round) throws Exception {
    List<Callable<Void>> threads = new ArrayList<>();
    for (int seed = 0; seed < THREADS; seed++) {
      Random random = new Random(seed);
      String url = urls.get(seed % urls.size());
      threads.add(
          () -> {
            try (Connection connection = Sql.connect(url)) {
              for (int i = 0; i < rounds; i++) {
                round.run(connection, random);
              }
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> thread : pool.invokeAll(threads)) {
        thread.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }
}

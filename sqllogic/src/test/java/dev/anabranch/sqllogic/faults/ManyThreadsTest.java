package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sixteen connections create one warehouse and insert into one table. None sees an error. */
class ManyThreadsTest {
  private static final int THREADS = 16;
  private static final int ROUNDS = Integer.getInteger("rounds", 3);

  @ParameterizedTest
  @ValueSource(ints = {1, THREADS})
  void everyAutoCommitInsertLandsOnce(int branches, @TempDir Path folder) throws Exception {
    List<Callable<Void>> writers = new ArrayList<>();
    for (int thread = 0; thread < THREADS; thread++) {
      int first = thread * ROUNDS;
      String branch = "b" + thread % branches;
      writers.add(
          () -> {
            try (Client client = new Client(folder.toString(), Map.of())) {
              client.run("CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY)");
              client.run("CREATE BRANCH IF NOT EXISTS " + branch);
              for (int id = first; id < first + ROUNDS; id++) {
                client.run("INSERT INTO t AT BRANCH %s VALUES (%d)".formatted(branch, id));
              }
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      pool.shutdownNow();
    }
    int rows = THREADS * ROUNDS / branches;
    try (Client client = new Client(folder.toString(), Map.of())) {
      for (int branch = 0; branch < branches; branch++) {
        assertThat(
                client.run(
                    "SELECT count(*), count(DISTINCT id), min(id) FROM t AT BRANCH b" + branch))
            .containsExactly(rows + "|" + rows + "|" + branch * ROUNDS);
      }
    }
  }
}

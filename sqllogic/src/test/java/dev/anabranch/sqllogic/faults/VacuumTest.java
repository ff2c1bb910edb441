package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a vacuum does to the files. {@code vacuum.cases} has what it does to statements. */
class VacuumTest {
  private static final String VACUUM = "VACUUM CATALOG RETAIN 0 SECONDS";
  private static final String BULK =
      "SELECT x, md5(x::VARCHAR) FROM generate_series(1, 5000) g (x)";
  private static final int BULK_BYTES = 50_000;
  private static final int ROUNDS = Integer.getInteger("rounds", 12);

  private final MemoryStore store = new MemoryStore();

  private Map<String, byte[]> tableFiles() {
    Map<String, byte[]> files = new HashMap<>(Image.of(store).files());
    files.keySet().removeIf(key -> !key.startsWith("tables/"));
    return files;
  }

  private static long bytes(Map<String, byte[]> files) {
    return files.values().stream().mapToLong(content -> content.length).sum();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE BRANCH b; INSERT INTO t AT BRANCH b %s; DROP BRANCH b",
        "CREATE TABLE gone (x, y) AS %s; DROP TABLE gone",
        "INSERT INTO t %s; DELETE FROM t WHERE id > 0; OPTIMIZE TABLE t",
        "INSERT INTO t %s; INSERT OVERWRITE t VALUES (0, 'kept')"
      })
  void freesWhatNothingReadsAndSaysHowMuch(String waste) throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.run("CREATE TABLE t (id BIGINT, note VARCHAR); INSERT INTO t VALUES (0, 'kept')");
      client.run(waste.formatted(BULK));
      assertFreesTheBulk(client);
    }
  }

  @Test
  void freesTheFilesOfAWriterThatNeverEnded() throws SQLException {
    try (Client client = Mounts.connect(store);
        Client stalled = Mounts.connect(store)) {
      client.run("CREATE TABLE t (id BIGINT, note VARCHAR); INSERT INTO t VALUES (0, 'kept')");
      stalled.run("BEGIN; INSERT INTO t " + BULK);
      assertThat(stalled.run("SELECT max(note) > '' FROM t")).containsExactly("true");
      assertFreesTheBulk(client);
      stalled.assertFails("COMMIT", "40001");
    }
  }

  private void assertFreesTheBulk(Client client) throws SQLException {
    Map<String, byte[]> before = tableFiles();
    String forecast = client.run(VACUUM + " DRY RUN").get(0);
    assertThat(tableFiles().keySet()).isEqualTo(before.keySet());
    String report = client.run(VACUUM).get(0);
    Map<String, byte[]> after = tableFiles();
    Map<String, byte[]> gone = new HashMap<>(before);
    gone.keySet().removeAll(after.keySet());
    String freed = " %d files of %d bytes".formatted(gone.size(), bytes(gone));
    assertThat(forecast.replace("Would delete", "Deleted")).isEqualTo(report);
    assertThat(report).endsWith(freed);
    assertThat(bytes(before)).isGreaterThan(BULK_BYTES);
    assertThat(bytes(after)).isLessThan(BULK_BYTES);
    assertThat(Mounts.connect(store).run("SELECT * FROM t")).containsExactly("0|kept");
  }

  @Test
  void isSafeBesideWritersMergesNewBranchesAndAnotherVacuum() throws Exception {
    try (Client client = Mounts.connect(store)) {
      client.run("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0)");
    }
    AtomicBoolean writing = new AtomicBoolean(true);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> vacuums = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        vacuums.add(threads.submit(() -> vacuumWhile(writing)));
      }
      Future<?> direct = threads.submit(this::countOnMain);
      Future<?> merging = threads.submit(this::countThroughBranches);
      direct.get();
      merging.get();
      writing.set(false);
      for (Future<?> vacuum : vacuums) {
        vacuum.get();
      }
    } finally {
      writing.set(false);
      threads.shutdown();
    }
    try (Client client = Mounts.connect(store)) {
      assertThat(client.run("SELECT n FROM t")).containsExactly("" + ROUNDS, "" + ROUNDS);
      assertThat(client.run("CHECK CATALOG").get(0)).contains("All is sound");
    }
  }

  /** With no retention at all, a vacuum that never rested would let no writer finish. */
  private Void vacuumWhile(AtomicBoolean writing) throws SQLException, InterruptedException {
    try (Client client = Mounts.connect(store)) {
      for (String seen = ""; writing.get(); Thread.sleep(5)) {
        String refs = client.run("SELECT * FROM sys.refs").toString();
        if (!refs.equals(seen)) {
          client.run(VACUUM);
          seen = refs;
        }
      }
    }
    return null;
  }

  private Void countOnMain() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      for (int round = 0; round < ROUNDS; round++) {
        untilItLands(client, "UPDATE t SET n = n + 1 WHERE id = 1");
        untilItLands(client, "OPTIMIZE TABLE t");
      }
    }
    return null;
  }

  private Void countThroughBranches() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      for (int round = 0; round < ROUNDS; round++) {
        untilItLands(client, "CREATE BRANCH b");
        untilItLands(client, "UPDATE t AT BRANCH b SET n = n + 1 WHERE id = 2");
        untilItLands(client, "MERGE BRANCH b");
        client.run("DROP BRANCH b");
      }
    }
    return null;
  }

  /** Work that a vacuum overtakes may fail, in these two ways alone, and has then done nothing. */
  private static void untilItLands(Client client, String sql) throws SQLException {
    while (true) {
      try {
        client.run(sql);
        return;
      } catch (SQLException e) {
        if (!List.of("40001", "VC003").contains(e.getSQLState())) {
          throw e;
        }
      }
    }
  }
}

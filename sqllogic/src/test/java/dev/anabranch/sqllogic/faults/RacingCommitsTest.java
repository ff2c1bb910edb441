package dev.anabranch.sqllogic.faults;

import static dev.anabranch.sqllogic.faults.PausingStore.DATA_FILE;
import static dev.anabranch.sqllogic.faults.PausingStore.METADATA_FILE;
import static dev.anabranch.sqllogic.faults.PausingStore.RECORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Another writer commits at a chosen step of a transaction's commit. */
class RacingCommitsTest {
  private static final String LOAD =
      "INSERT INTO t SELECT i, 0 FROM generate_series(1, 50000) AS s (i) ON CONFLICT DO NOTHING";

  private final MemoryStore files = new MemoryStore();
  private final PausingStore store = new PausingStore(files);
  private final String location = Mounts.mount(store);
  private Client db;
  private Client thread;
  private Client process;

  @BeforeEach
  void open() throws SQLException {
    db = new Client(location, Map.of());
    thread = new Client(location, Map.of());
    process = Mounts.connect(files);
    db.run("CREATE TABLE t (id INT PRIMARY KEY, n INT); CREATE TABLE other (n INT)");
  }

  @AfterEach
  void close() throws SQLException {
    int unmet = store.waiting();
    process.close();
    thread.close();
    db.close();
    Mounts.unmount(location);
    assertThat(unmet).isZero();
  }

  private static void readOneAndWriteOther(Client client, String read, String written)
      throws SQLException {
    client.run("BEGIN ISOLATION LEVEL SERIALIZABLE");
    client.run(
        "INSERT INTO other AT BRANCH %s SELECT count(*) FROM other AT BRANCH %s"
            .formatted(written, read));
  }

  @Test
  void ofTwoProcessesThatReadEachOthersBranchOneFails() throws SQLException {
    db.run("CREATE BRANCH b");
    readOneAndWriteOther(db, "b", "main");
    readOneAndWriteOther(process, "main", "b");
    store.before(RECORD, () -> process.run("COMMIT"));
    db.assertFails("COMMIT", "40001", "public.other on branch 'b'");
    assertThat(db.run("SELECT * FROM other")).isEmpty();
  }

  @Test
  void ofTwoThreadsThatReadEachOthersBranchOneFails() throws Exception {
    db.run("CREATE BRANCH b");
    ExecutorService pool = Executors.newFixedThreadPool(2);
    try {
      for (int round = 0; round < 20; round++) {
        readOneAndWriteOther(db, "b", "main");
        readOneAndWriteOther(thread, "main", "b");
        List<String> outcomes = new ArrayList<>();
        for (Future<String> outcome :
            pool.invokeAll(List.<Callable<String>>of(() -> commit(db), () -> commit(thread)))) {
          outcomes.add(outcome.get());
        }
        assertThat(outcomes).containsExactlyInAnyOrder("committed", "40001");
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static String commit(Client client) {
    try {
      client.run("COMMIT");
      return "committed";
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }

  @Test
  void aBranchThatWasReadMayMoveInOtherTables() throws SQLException {
    db.run("CREATE BRANCH b");
    readOneAndWriteOther(db, "b", "main");
    store.before(RECORD, () -> process.run("INSERT INTO t AT BRANCH b VALUES (1, 1)"));
    db.run("COMMIT");
    assertThat(db.run("SELECT * FROM other")).containsExactly("0");
  }

  @Test
  void aLoadThatIsRunAgainHoldsUpNoOtherWriter() throws SQLException {
    store.before(DATA_FILE, () -> thread.run("INSERT INTO t VALUES (7, 7)"));
    store.before(METADATA_FILE, () -> {});
    store.before(DATA_FILE, () -> thread.run("INSERT INTO t VALUES (-1, 1)"));
    store.before(METADATA_FILE, () -> thread.run("INSERT INTO other VALUES (1)"));
    db.run(LOAD);
    assertThat(db.run("SELECT count(*), sum(n) FROM t")).containsExactly("50001|8");
    assertThat(db.run("SELECT * FROM other")).containsExactly("1");
  }

  @Test
  void aLoadThatKeepsConflictingWithSmallWritesLands() throws Exception {
    db.run(LOAD);
    AtomicBoolean loading = new AtomicBoolean(true);
    FutureTask<Integer> small =
        new FutureTask<>(
            () -> {
              int count = 0;
              for (; loading.get(); count++) {
                thread.run("UPDATE t SET n = n + 1 WHERE id = 1");
              }
              return count;
            });
    new Thread(small).start();
    try {
      db.run("UPDATE t SET n = n + 1");
    } finally {
      loading.set(false);
    }
    int count = small.get();
    assertThat(db.run("SELECT sum(n) FROM t")).containsExactly(String.valueOf(50000 + count));
  }

  @Test
  void aRebasedTransactionIsCarriedOverWhatComesNext() throws SQLException {
    db.run("BEGIN");
    db.run(LOAD);
    process.run("INSERT INTO t VALUES (-1, 1)");
    store.before(RECORD, () -> process.run("INSERT INTO other VALUES (1)"));
    store.before(RECORD, () -> process.run("UPDATE t SET n = 2"));
    db.run("COMMIT");
    assertThat(db.run("SELECT count(*), sum(n) FROM t")).containsExactly("50001|2");
    assertThat(db.run("SELECT * FROM other")).containsExactly("1");
  }

  @Test
  void aRebasedTransactionStillConflictsWithWhatComesNext() throws SQLException {
    db.run("BEGIN");
    db.run(LOAD);
    process.run("INSERT INTO t VALUES (-1, 1)");
    store.before(RECORD, () -> process.run("INSERT INTO t VALUES (7, 0)"));
    db.assertFails("COMMIT", "40001", "both wrote");
    assertThat(db.run("SELECT count(*) FROM t")).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE TABLE s.a (v INT)  | DROP SCHEMA s
          DROP SCHEMA s             | CREATE TABLE s.a (v INT)
          CREATE TABLE a (v INT)    | CREATE VIEW a AS SELECT 1 AS v
          ALTER TABLE t RENAME TO a | CREATE TABLE a (v INT)
          DROP TABLE other          | INSERT INTO other VALUES (1)
          INSERT INTO other SELECT 1 | ALTER TABLE other RENAME TO a
          """)
  void editsOfDifferentKeysThatClashAreNotCarriedOver(String mine, String rivals)
      throws SQLException {
    db.run("CREATE SCHEMA s");
    db.run("BEGIN");
    db.run(mine);
    store.before(RECORD, () -> process.run(rivals));
    db.assertFails("COMMIT", "40001");
  }
}

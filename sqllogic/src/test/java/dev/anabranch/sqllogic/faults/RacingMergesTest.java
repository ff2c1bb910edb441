package dev.anabranch.sqllogic.faults;

import static dev.anabranch.sqllogic.faults.PausingStore.METADATA_FILE;
import static dev.anabranch.sqllogic.faults.PausingStore.RECORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The target moves while a merge is on its way. {@code -Dseeds=n} tries more random races. */
class RacingMergesTest {
  private static final String MERGE = "MERGE BRANCH dev INTO main";

  private final MemoryStore files = new MemoryStore();
  private final PausingStore store = new PausingStore(files);
  private final String location = Mounts.mount(store);
  private Client db;
  private Client process;

  @BeforeEach
  void open() throws SQLException {
    db = new Client(location, Map.of());
    process = Mounts.connect(files);
  }

  @AfterEach
  void close() throws SQLException {
    process.close();
    db.close();
    Mounts.unmount(location);
  }

  /** Both sides change each row, so the merge has to write files. */
  private void diverge() throws SQLException {
    db.run(
        """
        CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);
        CREATE TABLE other (n INT);
        INSERT INTO t SELECT i, 0, 0 FROM generate_series(1, 20000) AS s (i);
        CREATE BRANCH dev;
        UPDATE t AT BRANCH dev SET a = 1 WHERE id > 1;
        UPDATE t SET b = 1""");
  }

  private List<String> dataFiles() {
    try (Stream<ObjectStore.Listed> listed = files.list("tables/")) {
      return listed.map(ObjectStore.Listed::key).filter(key -> key.contains("/data/")).toList();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO other VALUES (1)               | true  | 39999
          CREATE TABLE fresh (v INT)                 | true  | 39999
          CREATE CHECK c AS SELECT 1 FROM other      | true  | 39999
          INSERT INTO t VALUES (0, 5, 5)             | true  | 40009
          UPDATE t SET a = 7 WHERE id = 1            | true  | 40006
          UPDATE t SET b = 7 WHERE id = 2            | false | 40005
          ALTER TABLE t ADD COLUMN c INT             | false | 39999
          """)
  void whatTheNewCommitDoesNotConcernIsKept(String rivals, boolean kept, String sum)
      throws SQLException {
    diverge();
    List<String> old = dataFiles();
    List<String> prepared = new ArrayList<>();
    store.before(
        RECORD,
        () -> {
          dataFiles().stream().filter(key -> !old.contains(key)).forEach(prepared::add);
          process.run(rivals);
        });

    db.run(MERGE);

    assertThat(prepared).isNotEmpty();
    assertThat(prepared.stream().filter(dataFiles()::contains))
        .isEqualTo(kept ? prepared : List.of());
    assertThat(db.run("SELECT sum(a + b) FROM t")).containsExactly(sum);
  }

  @Test
  void otherThreadsCommitWhileItWorks() throws SQLException {
    diverge();
    try (Client thread = new Client(location, Map.of())) {
      store.before(METADATA_FILE, () -> thread.run("UPDATE t SET b = 7 WHERE id = 2"));
      store.before(METADATA_FILE, () -> thread.run("INSERT INTO other VALUES (1)"));
      db.run(MERGE);
    }
    assertThat(store.waiting()).isZero();
    assertThat(db.run("SELECT sum(a + b), (SELECT n FROM other) FROM t"))
        .containsExactly("40005|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO other VALUES (1)                                | VC002
          CREATE CHECK fresh AS SELECT 1 FROM t WHERE a = 1           | VC002
          ALTER TABLE other RENAME COLUMN n TO m                      | VC001
          UPDATE t SET a = 2 WHERE id = 2                             | VC001
          """)
  void whatLandsMustPassChecksAndKeepViews(String rivals, String state) throws SQLException {
    diverge();
    db.run(
        """
        USE BRANCH dev;
        CREATE VIEW v AS SELECT n FROM other;
        CREATE CHECK c AS SELECT 1 FROM t JOIN v ON a = n;
        USE BRANCH main""");
    List<String> old = dataFiles();
    List<String> prepared = new ArrayList<>();
    store.before(
        RECORD,
        () -> {
          dataFiles().stream().filter(key -> !old.contains(key)).forEach(prepared::add);
          process.run(rivals);
        });
    db.assertFails(MERGE, state);
    assertThat(dataFiles()).doesNotContainAnyElementsOf(prepared);
  }

  @Test
  void anExpectedHeadIsNotCarriedOver() throws SQLException {
    diverge();
    String head = db.run("SELECT commitHash FROM sys.refs WHERE refName = 'main'").get(0);
    store.before(RECORD, () -> process.run("INSERT INTO other VALUES (1)"));
    db.assertFails(MERGE + " AT COMMIT '" + head + "'", "40001", "no longer at");
  }

  @Test
  void aSourceThatAnotherHasMergedMeanwhileIsNotMergedTwice() throws SQLException {
    db.run("CREATE TABLE log (n INT); CREATE BRANCH dev; INSERT INTO log AT BRANCH dev VALUES (1)");
    store.before(RECORD, () -> process.run(MERGE));
    assertThat(db.run(MERGE).get(0)).startsWith("Nothing to do");
    assertThat(db.run("SELECT * FROM log")).containsExactly("1");
  }

  @Test
  void aTransactionConflictsWithWhatAMergeWroteAndNotWithWhatItCaughtUpOn() throws SQLException {
    diverge();
    try (Client loser = Mounts.connect(files);
        Client winner = Mounts.connect(files)) {
      store.before(
          RECORD,
          () -> {
            process.run("INSERT INTO t VALUES (0, 0, 0)");
            winner.runAll(List.of("BEGIN", "UPDATE t SET b = 9 WHERE id = 0"));
            loser.runAll(List.of("BEGIN", "UPDATE t SET b = 9 WHERE id = 2"));
          });
      db.run(MERGE);
      loser.assertFails("COMMIT", "40001");
      winner.run("COMMIT");
    }
    assertThat(db.run("SELECT sum(a + b) FROM t")).containsExactly("40008");
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theOutcomeIsThatOfAMergeIntoTheNewHead(int seed) throws SQLException {
    Random random = new Random(seed);
    db.run(
        """
        CREATE TABLE keyed (id INT PRIMARY KEY, a INT, b INT, u INT UNIQUE);
        CREATE TABLE bag (id INT, a INT, b INT, u INT);
        INSERT INTO keyed SELECT i, 0, 0, i FROM generate_series(0, 7) AS s (i);
        INSERT INTO bag SELECT i % 7, 0, 0, 0 FROM generate_series(0, 7) AS s (i);
        CREATE BRANCH dev""");
    for (int i = 0; i < 3; i++) {
      outcome(db, edit(random, "dev"));
      outcome(db, edit(random, "main"));
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      List<String> edits =
          List.of(
              edit(random, "main"),
              random.nextInt(12) == 0
                  ? "CHERRY PICK REF \"dev~1\" INTO main"
                  : edit(random, "main"));
      store.before(RECORD, () -> edits.forEach(sql -> outcome(process, sql)));
    }
    String statement =
        List.of(
                    "MERGE BRANCH dev",
                    "MERGE BRANCH dev",
                    "CHERRY PICK BRANCH dev",
                    "REVERT COMMIT " + head())
                .get(random.nextInt(4))
            + " INTO %s ON CONFLICT "
            + List.of("CANCEL", "KEEP SOURCE", "KEEP TARGET", "OVERWRITE", "DISCARD")
                .get(random.nextInt(5));

    List<String> raced = outcome(db, statement.formatted("main"));

    store.clear();
    boolean landed = raced.get(0).startsWith("Done");
    db.run("CREATE BRANCH calm FROM REF \"main~%d\"".formatted(landed ? 1 : 0));
    assertThat(raced).isEqualTo(outcome(db, statement.formatted("calm")));
    for (String table : List.of("keyed", "bag")) {
      String rows = "SELECT * FROM " + table + " AT BRANCH %s ORDER BY 1, 2, 3, 4";
      assertThat(db.run(rows.formatted("main"))).isEqualTo(db.run(rows.formatted("calm")));
    }
  }

  private String head() throws SQLException {
    return "'" + db.run("SELECT commitHash FROM sys.refs WHERE refName = 'main'").get(0) + "'";
  }

  private static String edit(Random random, String branch) {
    String table = (random.nextBoolean() ? "keyed" : "bag") + " AT BRANCH " + branch;
    int id = random.nextInt(8);
    int value = 1 + random.nextInt(2);
    return switch (random.nextInt(12)) {
      case 0, 1 -> "UPDATE %s SET a = %d WHERE id = %d".formatted(table, value, id);
      case 2, 3 -> "UPDATE %s SET b = %d WHERE id = %d".formatted(table, value, id);
      case 4 -> "UPDATE %s SET u = %d WHERE id = %d".formatted(table, 20 + value, id);
      case 5 -> "DELETE FROM %s WHERE id = %d".formatted(table, id);
      case 6 -> "OPTIMIZE TABLE " + table;
      case 7 ->
          "MERGE INTO %s AS t USING (VALUES (%d)) AS s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, 0, NULL)"
              .formatted(table, 8 + value);
      default -> "INSERT INTO %s VALUES (%d, 0, 0, NULL)".formatted(table, id + 4 * value);
    };
  }

  /** The result or the error, with no hash or name of a target in it. */
  private static List<String> outcome(Client client, String sql) {
    List<String> lines;
    try {
      lines = client.run(sql);
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("%s: %s", sql, e).isIn("23505", "VC001");
      lines = List.of(e.getMessage());
    }
    return lines.stream().map(line -> line.replaceAll("[0-9a-f]{40}|main|calm", "")).toList();
  }
}

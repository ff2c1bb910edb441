package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code SYNC} does by queries, whatever the source. */
abstract class SyncContract {
  private static final String DEDUPED =
      "SYNC TABLE t FROM src MODE INCREMENTAL DEDUPED CURSOR changed";
  private static final String APPEND = "SYNC TABLE t FROM src MODE INCREMENTAL APPEND CURSOR id";
  private static final String OVERWRITE = "SYNC TABLE t FROM src MODE FULL OVERWRITE";

  final String url = Database.newWarehouse();
  Database source;
  Map<String, String> properties;
  Database lake;

  /** Sets {@link #source} to an empty database, and {@link #properties} to name it {@code src}. */
  abstract void createSource() throws Exception;

  @BeforeEach
  void fill() throws Exception {
    createSource();
    lake = Database.open(url, properties);
    source.run(
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), changed TIMESTAMP NULL)",
        "INSERT INTO t VALUES (1, 'a', '2024-01-01 10:00:00'), (2, 'b', '2024-01-02 10:00:00')");
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
    source.close();
  }

  private List<String> names() throws SQLException {
    return lake.rows("SELECT id, name FROM t ORDER BY id, name");
  }

  @Test
  void fullOverwriteMirrorsAndFullAppendPilesUp() throws SQLException {
    assertThat(lake.count(OVERWRITE)).isEqualTo(2);
    source.run("DELETE FROM t WHERE id = 1", "UPDATE t SET name = 'B'");
    lake.run(OVERWRITE);
    assertThat(names()).containsExactly("2 | B");
    lake.refuses("INSERT INTO t (id) VALUES (2)", "23505", "t");

    String append = "SYNC TABLE copies FROM src.t MODE FULL APPEND";
    lake.run(append, append);
    assertThat(lake.rows("SELECT name FROM copies")).containsExactly("B", "B");
  }

  @Test
  void aCursorAppendsEachRowOnceAndTravelsWithTheBranch() throws SQLException {
    lake.run(APPEND, "CREATE BRANCH b");
    String head = lake.head();
    assertThat(lake.count(APPEND)).isZero();
    assertThat(lake.head()).isEqualTo(head);

    source.run("INSERT INTO t (id, name) VALUES (3, 'c')");
    assertThat(lake.count(APPEND.replace("t FROM", "t AT BRANCH b FROM"))).isOne();
    lake.run("MERGE BRANCH b");
    assertThat(lake.count(APPEND)).isZero();
    assertThat(lake.rows("SELECT kind, mark FROM sys.loads")).containsExactly("CURSOR | 3");
    lake.run("ALTER BRANCH main ASSIGN REF main~1", APPEND);
    assertThat(names()).containsExactly("1 | a", "2 | b", "3 | c");

    source.run("INSERT INTO t (id, name) VALUES (4, 'd')");
    lake.run(APPEND, APPEND.replace("t FROM", "t AT BRANCH b FROM"));
    lake.refuses("MERGE BRANCH b", "VC001", "both sides loaded from src.");
  }

  @Test
  void dedupedReplacesByKeyAndCatchesTies() throws SQLException {
    source.run("INSERT INTO t (id, name) VALUES (0, 'no cursor')");
    assertThat(lake.count(DEDUPED)).isEqualTo(3);
    String head = lake.head();
    assertThat(lake.count(DEDUPED)).isZero();
    assertThat(lake.head()).isEqualTo(head);

    source.run("INSERT INTO t VALUES (3, 'tie', '2024-01-02 10:00:00')");
    assertThat(lake.count(DEDUPED)).isOne();
    source.run("UPDATE t SET name = 'A', changed = '2024-01-02 10:00:01' WHERE id = 1");
    assertThat(lake.count(DEDUPED)).isOne();
    assertThat(names()).containsExactly("0 | no cursor", "1 | A", "2 | b", "3 | tie");
  }

  @Test
  void aKeyOfTheTableItselfDedupesALog() throws SQLException {
    source.run(
        "CREATE TABLE visits (id INT, n INT)", "INSERT INTO visits VALUES (1, 1), (1, 3), (2, 2)");
    String sync = "SYNC TABLE visits FROM src MODE INCREMENTAL DEDUPED CURSOR n";
    lake.refuses(sync, "42P16", "primary key");
    lake.run(
        "CREATE TABLE visits (id BIGINT PRIMARY KEY, n INT, seen VARCHAR DEFAULT 'yes')", sync);
    assertThat(lake.rows("SELECT * FROM visits ORDER BY id"))
        .containsExactly("1 | 3 | yes", "2 | 2 | yes");
  }

  @Test
  void anAddedColumnIsFollowedAndOtherChangesAreRefused() throws SQLException {
    lake.run(DEDUPED);
    source.run("ALTER TABLE t ADD COLUMN size INT DEFAULT 7");
    lake.run(DEDUPED);
    assertThat(lake.rows("SELECT size FROM t")).containsExactly("7", "7");

    source.run("ALTER TABLE t DROP COLUMN size");
    lake.refuses(DEDUPED, "58S02", "'size'", "dropped or renamed", "RESET");
    source.run("ALTER TABLE t ADD COLUMN size DATE");
    lake.refuses(DEDUPED, "58S02", "'size' is DATE", "INT");
    assertThat(lake.count(DEDUPED + " RESET")).isEqualTo(2);
    assertThat(lake.rows("SELECT size FROM t")).containsExactly("NULL", "NULL");
  }

  @Test
  void anotherModeOrCursorNeedsAReset() throws SQLException {
    lake.run("SYNC TABLE t FROM src MODE FULL APPEND");
    lake.refuses(APPEND, "58S02", "another mode", "RESET");
    lake.run(APPEND + " RESET");
    assertThat(names()).hasSize(2);
    lake.refuses(APPEND.replace("CURSOR id", "CURSOR changed"), "58S02", "CURSOR 'id'");
  }

  @Test
  void aSchemaIsOneCommitOrNone() throws SQLException {
    source.run(
        "CREATE TABLE u (id INT PRIMARY KEY, n INT)",
        "INSERT INTO u VALUES (1, 5)",
        "CREATE VIEW v AS SELECT id FROM t");
    String sync = "SYNC SCHEMA raw FROM src MODE INCREMENTAL APPEND CURSOR id";
    int commits = lake.rows("SHOW LOG").size();
    assertThat(lake.rows(sync))
        .map(row -> row.replaceFirst("src\\S+", "src"))
        .containsExactly("raw.t | src | 2 | 2", "raw.u | src | 1 | 1");
    assertThat(lake.rows("SHOW LOG")).hasSize(commits + 1);
    assertThat(lake.count("SYNC TABLE v FROM src MODE FULL OVERWRITE")).isEqualTo(2);

    lake.run("ALTER TABLE raw.u ALTER COLUMN n SET NOT NULL");
    source.run("INSERT INTO t (id) VALUES (3)", "INSERT INTO u VALUES (2, NULL)");
    lake.refuses(sync, "23502", ".u, id = 2, column n");
    source.run("DROP TABLE u");
    lake.refuses(sync, "58S02", ".u was dropped or renamed");
  }

  @Test
  void namesAreQuoted() throws SQLException {
    String mark = source.connection().getMetaData().getIdentifierQuoteString();
    Function<String, String> quote = name -> mark + name.replace(mark, mark + mark) + mark;
    String table = "Odd \"`'; DROP TABLE t --";
    String column = "se`le\"ct ? %s";
    source.run(
        "CREATE TABLE %s (%s INT PRIMARY KEY)".formatted(quote.apply(table), quote.apply(column)),
        "INSERT INTO %s VALUES (1)".formatted(quote.apply(table)));
    String sync =
        "SYNC TABLE odd FROM src.\"%s\" MODE INCREMENTAL DEDUPED CURSOR \"%s\""
            .formatted(table.replace("\"", "\"\""), column.replace("\"", "\"\""));
    lake.run(sync);
    source.run("INSERT INTO %s VALUES (2)".formatted(quote.apply(table)));
    lake.run(sync);
    assertThat(lake.rows("SELECT * FROM odd ORDER BY 1")).containsExactly("1", "2");
    lake.refuses("SYNC TABLE tt FROM src MODE FULL APPEND", "42P01", "no table 'tt'");
  }

  @Test
  void twoRunnersLoadNothingTwice() throws Exception {
    lake.run("CREATE PIPE p AS " + APPEND);
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Database other = Database.open(url, properties)) {
      long loaded = 0;
      for (int id = 3; id < 8; id++) {
        source.run("INSERT INTO t (id) VALUES (" + id + ")");
        for (Future<Long> round :
            threads.<Long>invokeAll(
                List.of(() -> lake.count("REFRESH PIPE p"), () -> other.count("REFRESH PIPE p")))) {
          loaded += round.get();
        }
      }
      assertThat(loaded).isEqualTo(7);
      assertThat(lake.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("7 | 7");
    } finally {
      threads.shutdown();
    }
  }
}

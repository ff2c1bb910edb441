package dev.anabranch.sqllogic.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes, merges and failures on a table of several times the memory limit. */
class MemoryLimitTest {
  private static final String SORT = "SELECT * FROM t ORDER BY s DESC";

  @TempDir Path spill;
  @TempDir Path scratch;
  private final String url =
      "jdbc:anabranch:mem:%s?threads=2&memory_limit=4MB&debug.batch_rows=500"
          .formatted(UUID.randomUUID());
  private Database database;

  @BeforeEach
  void createTable() throws SQLException {
    database = Database.open(url + "&temp_directory=" + spill);
    database.run(
        "CREATE TABLE t (id BIGINT PRIMARY KEY, a BIGINT, b BIGINT, s VARCHAR)",
        "INSERT INTO t SELECT i, 0, 0, repeat('x', 100) || i FROM generate_series(1, 60000) g(i)");
  }

  /** A sort that needs much of the limit still fits, so no earlier statement has kept a share. */
  @AfterEach
  void leavesNothing() throws IOException, SQLException {
    try (Database closing = database) {
      assertThat(SpillFiles.in(spill)).isEmpty();
      assertThat(
              closing.rows(
                  "EXPLAIN ANALYZE SELECT i FROM generate_series(1, 25000) g(i) ORDER BY -i"))
          .noneMatch(line -> line.contains("spilled"));
    }
  }

  @Test
  void aPartitionedWriteMakesOneFileForEachPartition() throws IOException, SQLException {
    String write = "CREATE TABLE p PARTITION BY (bucket(100, id)) AS TABLE t";
    assertNeedsDisk(write);
    database.run(write);
    assertThat(database.rows("SELECT count(*), sum(record_count) FROM TABLE(table_files('p'))"))
        .containsExactly("100 | 60000");
    assertThat(database.rows("TABLE t EXCEPT TABLE p")).isEmpty();
    assertThat(database.rows("SELECT right(s, 5) FROM p WHERE id = 777")).containsExactly("xx777");
  }

  @Test
  void branchesThatEachChangedEveryRowMerge() throws IOException, SQLException {
    database.run("CREATE BRANCH dev", "UPDATE t AT BRANCH dev SET a = id", "UPDATE t SET b = 2");
    assertNeedsDisk("MERGE BRANCH dev");
    database.run("MERGE BRANCH dev");
    assertThat(database.rows("SELECT count(*), count_if(a = id AND b = 2) FROM t"))
        .containsExactly("60000 | 60000");
    assertThat(
            database.rows(
                "SELECT diff_type, count(*) FROM TABLE(table_diff('t', 'dev', 'main')) GROUP BY 1"))
        .containsExactly("modified | 60000");
    assertThat(
            database.rows(
                "SELECT left(message, 5), count(*) FROM table_changes('t', 'main~1') GROUP BY 1"))
        .containsExactly("Merge | 60000");
    assertThat(database.rows("SELECT left(message, 5), count(*) FROM table_blame('t') GROUP BY 1"))
        .containsExactly("Merge | 60000");
  }

  @Test
  void mergeIntoJoinsOnDisk() throws IOException, SQLException {
    String merge =
        """
        MERGE INTO t USING (SELECT id + 10 AS id, s FROM t) u ON t.id = u.id
        WHEN MATCHED THEN UPDATE SET a = 1, s = u.s WHEN NOT MATCHED THEN INSERT VALUES (u.id, 2, 0, u.s)""";
    assertNeedsDisk(merge);
    database.run(merge);
    assertThat(
            database.rows(
                "SELECT a, count(*), count_if(s = repeat('x', 100) || (id - 10)) FROM t GROUP BY a ORDER BY a"))
        .containsExactly("0 | 10 | 0", "1 | 59990 | 59990", "2 | 10 | 10");
  }

  @Test
  void doNothingKeepsTheFirstOfMoreKeysThanFit() throws SQLException {
    database.run(
        "CREATE TABLE u (s VARCHAR UNIQUE, i BIGINT)",
        """
        INSERT INTO u SELECT repeat('x', 100) || nullif(i % 40000, 0), i FROM generate_series(1, 80000) g(i)
        ON CONFLICT DO NOTHING""");
    assertThat(
            database.rows("SELECT count(s), max(i) FILTER (WHERE s IS NOT NULL), count(*) FROM u"))
        .containsExactly("39999 | 39999 | 40001");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT array_agg(s) FROM t",
        "INSERT INTO t (id) SELECT -length(string_agg(s, ',')) FROM t"
      })
  void whatCannotSpillFailsAndTheTransactionGoesOn(String sql) throws SQLException {
    database.run("BEGIN", "INSERT INTO t (id) VALUES (0)");
    assertFails(database, sql, "53200", "memory_limit");
    database.run("COMMIT");
    assertThat(database.rows("SELECT count(*), approx_distinct(s) FROM t"))
        .containsExactly("60001 | 60000");
  }

  @Test
  void aFailureAfterSpillingLeavesNothing() {
    String failing = "SELECT 1 / (id - 59999) AS id, s FROM t";
    assertFails(database, failing + " ORDER BY s", "22012", "zero");
    assertFails(
        database, "CREATE TABLE p PARTITION BY (bucket(99, s)) AS " + failing, "22012", "zero");
  }

  @Test
  void aResultThatIsNotReadToItsEndIsFreedByWhateverClosesIt() throws Exception {
    try (Database other = Database.open(url + "&temp_directory=" + spill)) {
      startSort(other.connection().createStatement()).close();
      assertThat(SpillFiles.in(spill)).isEmpty();
      startSort(other.connection().createStatement()).getStatement().close();
      assertThat(SpillFiles.in(spill)).isEmpty();
      startSort(other.connection().createStatement()).getStatement().execute("SELECT 1");
      assertThat(SpillFiles.in(spill)).isEmpty();
      startSort(other.connection().createStatement());
    }
  }

  private ResultSet startSort(Statement statement) throws IOException, SQLException {
    ResultSet result = statement.executeQuery(SORT);
    assertThat(result.next()).isTrue();
    if (SpillFiles.showWhileOpen()) {
      assertThat(SpillFiles.in(spill)).isNotEmpty();
    }
    return result;
  }

  /** With nowhere to spill, the statement fails and says so. */
  private void assertNeedsDisk(String sql) throws IOException, SQLException {
    Path notAFolder = Files.createFile(scratch.resolve("file"));
    try (Database diskless = Database.open(url + "&temp_directory=" + notAFolder)) {
      assertFails(diskless, sql, "53100", "temp_directory");
    }
  }

  private static void assertFails(Database database, String sql, String state, String words) {
    assertThatThrownBy(() -> database.run(sql))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }
}

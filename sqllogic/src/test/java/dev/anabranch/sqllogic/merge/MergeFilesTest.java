package dev.anabranch.sqllogic.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a merge reads, writes and leaves behind. */
class MergeFilesTest {
  @TempDir Path lake;
  @TempDir Path temp;

  /** Runs statements on a new connection, and returns the first value that the last one gave. */
  private String run(boolean readOnly, String... statements) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("temp_directory", temp.toString());
    properties.setProperty("read_only", Boolean.toString(readOnly));
    try (Connection connection = DriverManager.getConnection("jdbc:anabranch:" + lake, properties);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      ResultSet rows = statement.getResultSet();
      return rows != null && rows.next() ? rows.getString(1) : null;
    }
  }

  private String run(String... statements) throws SQLException {
    return run(false, statements);
  }

  private List<Path> files(String ending) throws IOException {
    try (Stream<Path> all = Files.walk(lake)) {
      return all.filter(Files::isRegularFile)
          .filter(f -> f.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }

  /** Merges while these files are away, so that reading one would fail. */
  private void mergeWithout(List<Path> hidden) throws IOException, SQLException {
    for (Path file : hidden) {
      Files.move(file, temp.resolve(file.getFileName()));
    }
    run("MERGE BRANCH s");
    for (Path file : hidden) {
      Files.move(temp.resolve(file.getFileName()), file);
    }
  }

  @Test
  void keylessAppendsReadAndWriteNoDataFile() throws Exception {
    run(
        "CREATE TABLE t (v INT NOT NULL)",
        "INSERT INTO t VALUES (1)",
        "FLUSH CATALOG",
        "CREATE BRANCH s",
        "INSERT INTO t VALUES (2)",
        "INSERT INTO t AT BRANCH s VALUES (4)");
    List<Path> before = files(".parquet");
    mergeWithout(before);
    assertThat(files(".parquet")).isEqualTo(before);
    assertThat(run("SELECT sum(v) FROM t")).isEqualTo("7");
  }

  @Test
  void appendsBesideUpsertsAndDeletesOfOneSideReadNoDataFile() throws Exception {
    run(
        "CREATE TABLE t (v INT)",
        "CREATE BRANCH s",
        "BEGIN",
        "DELETE FROM t WHERE v = 8",
        "INSERT INTO t VALUES (1)",
        "COMMIT",
        "MERGE INTO t USING (VALUES 2) AS n (v) ON t.v = n.v WHEN NOT MATCHED THEN INSERT VALUES (n.v)",
        "INSERT INTO t AT BRANCH s VALUES (4)");
    mergeWithout(files(".parquet"));
    assertThat(run("SELECT sum(v) FROM t")).isEqualTo("7");
  }

  @Test
  void keyedMergeReadsOnlyTheFilesThatDiffer() throws Exception {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
        "INSERT INTO t VALUES (1, 0, 0), (9, 0, 0)");
    List<Path> untouched = files(".parquet");
    run(
        "INSERT INTO t VALUES (5, 0, 0), (6, 0, 0)",
        "CREATE BRANCH s",
        "UPDATE t SET a = 1 WHERE id = 5",
        "UPDATE t AT BRANCH s SET b = 2 WHERE id IN (5, 6)");
    mergeWithout(untouched);
    assertThat(run("SELECT sum(a + b) FROM t")).isEqualTo("5");
  }

  private void editOneRowOnBothSides() throws SQLException {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
        "INSERT INTO t VALUES (1, 0, 0), (2, 0, 0)",
        "CREATE CHECK small AS SELECT * FROM t WHERE a + b > 1",
        "CREATE BRANCH s",
        "UPDATE t SET a = 1 WHERE id = 1",
        "UPDATE t AT BRANCH s SET b = 1 WHERE id = 1");
  }

  @Test
  void refusedMergeLeavesNoFile() throws Exception {
    editOneRowOnBothSides();
    List<Path> before = files("");
    assertThatThrownBy(() -> run("MERGE BRANCH s")).hasMessageContaining("small");
    assertThat(files("")).isEqualTo(before);
  }

  @Test
  void dryRunChecksTheMergedRowsOnAReadOnlyConnection() throws Exception {
    editOneRowOnBothSides();
    List<Path> before = files("");
    assertThat(run(true, "MERGE BRANCH DRY RUN s")).startsWith("Cannot");
    assertThat(run(true, "MERGE BRANCH DRY RUN s SKIP CHECKS")).startsWith("Can ");
    assertThat(files("")).isEqualTo(before);
    assertThat(temp).isEmptyDirectory();
  }
}

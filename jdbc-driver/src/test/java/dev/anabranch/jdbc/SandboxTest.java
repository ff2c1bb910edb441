package dev.anabranch.jdbc;

import static dev.anabranch.jdbc.Database.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
  @TempDir Path folder;
  private String lake;

  @BeforeEach
  void fill() throws SQLException {
    lake = folder.toString();
    run(lake, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES 1, 2; CREATE BRANCH old");
  }

  /** The rows of the last statement, on a connection of its own. */
  private static List<String> run(String location, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:anabranch:" + location);
        Statement statement = connection.createStatement()) {
      return Database.rows(statement.executeQuery(sql));
    }
  }

  private static List<String> ids(String location) throws SQLException {
    return run(location, "SELECT id FROM t ORDER BY id");
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.map(path -> path + " " + path.toFile().lastModified()).sorted().toList();
    }
  }

  @Test
  void writesMergesAndDropsStayOutOfTheWarehouse() throws Exception {
    List<String> before = files();
    String sandbox = lake + "?sandbox=a";
    run(
        sandbox,
        """
        CREATE BRANCH b; INSERT INTO t AT BRANCH b VALUES 3; DELETE FROM t WHERE id = 1;
        MERGE BRANCH b; OPTIMIZE TABLE t; DROP BRANCH old""");
    assertThat(ids(sandbox)).containsExactly("2", "3");
    assertThat(ids(folder.resolve("x/..") + "?sandbox=a")).containsExactly("2", "3");
    assertThat(ids(lake + "?sandbox=b")).containsExactly("1", "2");
    assertThat(ids(lake + "?branch=old")).containsExactly("1", "2");
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void laterCommitsStayOutOfTheSandboxUntilShutdown() throws SQLException {
    String sandbox = lake + "?sandbox=a";
    run(sandbox, "SELECT 1");
    // Enough records for a checkpoint, which moves the hint.
    for (int i = 0; i < 18; i++) {
      run(lake, "CREATE TAG later" + i);
    }
    run(lake, "INSERT INTO t VALUES 9; SELECT 1");
    run(sandbox, "INSERT INTO t VALUES 3; SELECT 1");
    assertThat(ids(sandbox)).containsExactly("1", "2", "3");
    assertThat(run(sandbox, "SELECT refName FROM sys.refs")).containsOnly("main", "old");

    assertThat(run(sandbox, "SHUTDOWN; SELECT max(id) FROM t")).containsExactly("3");
    assertThat(ids(sandbox)).containsExactly("1", "2", "9");
  }

  @Test
  void shutdownLeavesTheSharedMemoryBelow() throws SQLException {
    String memory = "mem:" + folder.getFileName();
    run(memory, "CREATE TABLE t AS SELECT 1 AS id; SELECT 1");
    run(memory + "?sandbox=a", "DELETE FROM t; SHUTDOWN");
    assertThat(run(memory, "SHUTDOWN; SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void anAbsentWarehouseIsNotCreated() throws SQLException {
    Path absent = folder.resolve("absent");
    run(absent + "?sandbox=a", "CREATE TABLE t AS SELECT 1 AS id; SELECT 1");
    assertThat(ids(absent + "?sandbox=a")).containsExactly("1");
    assertThat(absent).doesNotExist();
  }

  @Test
  void readOnlyStillRefuses() {
    fails("25006", () -> run(lake + "?sandbox=a&read_only=true", "CREATE BRANCH b"));
  }
}

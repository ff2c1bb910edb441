package dev.anabranch.jdbc;

import static dev.anabranch.jdbc.Database.fails;
import static dev.anabranch.jdbc.Database.rows;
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

/** What a restricted connection may do with its settings and its temporary tables. */
class ConnectionStateTest {
  @TempDir Path lake;
  @TempDir Path scratch;

  @BeforeEach
  void create() throws SQLException {
    try (Connection connection = connect("");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS SELECT 1 AS n");
    }
  }

  private Connection connect(String properties) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:anabranch:" + lake + "?temp_directory=" + scratch + properties);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void noSettingLoosensAGuard() throws SQLException {
    try (Connection connection = connect("&read_only=true&external_access=false");
        Statement statement = connection.createStatement()) {
      fails("42501", () -> statement.execute("SET read_only = false"));
      fails(
          "42501", () -> statement.execute("SELECT set_config('external_access', 'true', false)"));
      statement.execute("RESET ALL; RESET read_only; SET default_transaction_read_only = off");
      fails("25006", () -> statement.execute("DELETE FROM t"));
      fails("42501", () -> statement.execute("SELECT * FROM read_csv('" + scratch + "/a.csv')"));
    }
    try (Connection connection = connect("&sandbox=play");
        Statement statement = connection.createStatement()) {
      fails("42501", () -> statement.execute("SET sandbox = ''"));
    }
  }

  @Test
  void temporaryTablesLeaveNoFileBehind() throws Exception {
    List<Path> stored = files(lake);
    try (Connection connection = connect("&read_only=true");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TEMP TABLE kept (i INT PRIMARY KEY); INSERT INTO kept SELECT * FROM generate_series(1, 50000)");
      for (int round = 0; round < 60; round++) {
        statement.execute(
            "CREATE TEMP TABLE big AS SELECT i FROM kept, t WHERE i < 5000; DROP TABLE big");
      }
      assertThat(
              rows(
                  statement.executeQuery(
                      "SELECT i FROM kept WHERE i = 7 UNION ALL SELECT count(*) FROM kept")))
          .containsExactly("7", "50000");
      assertThat(files(scratch)).hasSizeBetween(1, 120);
    }
    assertThat(files(scratch)).isEmpty();
    assertThat(files(lake)).isEqualTo(stored);
  }
}

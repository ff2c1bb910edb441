package dev.anabranch.sqllogic.query;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table has a snapshot for each write, wherever its rows are stored. */
class SnapshotHistoryTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, n INT)";

  private static Connection open(String properties) throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:mem:" + UUID.randomUUID() + properties);
  }

  private static void run(Connection connection, String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  private static List<String> rows(Connection connection, String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  private static List<String> ids(Connection connection) throws SQLException {
    return rows(connection, "SELECT snapshot_id FROM table_history('t')");
  }

  private static List<String> rowsAt(Connection connection, String id) throws SQLException {
    return rows(connection, "SELECT id, n FROM t AT SNAPSHOT '" + id + "' ORDER BY id");
  }

  /** Each snapshot, with its parent's position in place of the random id, and its rows. */
  private static List<String> history(Connection connection) throws SQLException {
    List<String> ids = ids(connection);
    List<String> parents = rows(connection, "SELECT parent_id FROM table_history('t')");
    List<String> live = rows(connection, "SELECT is_current_ancestor FROM table_history('t')");
    List<String> described = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      described.add(
          ids.indexOf(parents.get(i)) + " " + live.get(i) + " " + rowsAt(connection, ids.get(i)));
    }
    return described;
  }

  private static List<String> randomScript(Random random) {
    List<String> script = new ArrayList<>(List.of(TABLE));
    for (int step = 1; step <= 40; step++) {
      String insert = "INSERT INTO t (id, n) VALUES (%d, 0)".formatted(step);
      String update = "UPDATE t SET n = n + 1 WHERE id = %d".formatted(step);
      script.addAll(
          switch (random.nextInt(12)) {
            case 0 -> List.of(insert, "TRUNCATE TABLE t");
            case 1 -> List.of(insert, "DELETE FROM t WHERE id = " + step);
            case 2 -> List.of("BEGIN; %s; %s; COMMIT".formatted(insert, update));
            case 3 ->
                List.of(
                    "BEGIN; %s; %s; ALTER TABLE t ADD COLUMN c%d INT; %2$s; COMMIT"
                        .formatted(insert, update, step));
            case 4 -> List.of(insert, "ALTER TABLE t SET TBLPROPERTIES ('a' = '" + step + "')");
            case 5 -> List.of(insert, update, "ROLLBACK TABLE t TO REF main~1");
            case 6 ->
                List.of(
                    "CREATE BRANCH b%d; USE BRANCH b%1$d".formatted(step),
                    insert,
                    update,
                    update,
                    "USE BRANCH main; CREATE TABLE other%d (x INT)".formatted(step),
                    "MERGE BRANCH b" + step);
            case 7 -> List.of(insert, "INSERT OVERWRITE t (id, n) VALUES (0, " + step + ")");
            default -> List.of(insert, update);
          });
    }
    return script;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void flushesChangeNoSnapshot(long seed) throws SQLException {
    Random random = new Random(seed);
    try (Connection never = open("");
        Connection often = open("?debug.tail_commits=2")) {
      for (String sql : randomScript(random)) {
        run(never, sql);
        run(often, sql + (random.nextBoolean() ? "; FLUSH CATALOG" : ""));
      }
      List<String> ids = ids(never);
      List<String> expected = history(never);
      assertThat(expected).hasSizeGreaterThan(70);
      assertThat(history(often)).isEqualTo(expected);
      for (String commit : rows(never, "SELECT commitHash FROM sys.log")) {
        run(never, "FLUSH CATALOG AT COMMIT '" + commit + "'");
      }
      assertThat(ids(never)).isEqualTo(ids);
      assertThat(history(never)).isEqualTo(expected);
      for (int i = random.nextInt(5); i < ids.size(); i += 5) {
        for (Connection connection : List.of(never, often)) {
          String id = ids(connection).get(i);
          List<String> then = rowsAt(connection, id);
          run(connection, "ROLLBACK TABLE t TO SNAPSHOT '" + id + "'");
          assertThat(rows(connection, "SELECT id, n FROM t ORDER BY id")).isEqualTo(then);
        }
      }
      assertThat(ids(never)).isEqualTo(ids);
      assertThat(history(often)).isEqualTo(history(never));
    }
  }

  @Test
  void aVacuumLeavesTheSnapshotsOfRetainedCommits() throws SQLException {
    try (Connection connection = open("")) {
      run(connection, TABLE + "; INSERT INTO t VALUES (1, 1); INSERT INTO t VALUES (2, 2)");
      List<String> ids = ids(connection);
      run(connection, "FLUSH CATALOG; VACUUM CATALOG RETAIN 0 SECONDS; DELETE FROM t WHERE id = 1");
      assertThat(rows(connection, "SELECT parent_id FROM table_history('t')")).isEqualTo(ids);
      assertThat(rowsAt(connection, ids.get(1))).containsExactly("1|1", "2|2");
      assertThatThrownBy(() -> rowsAt(connection, ids.get(0))).hasMessageContaining("vacuumed");
    }
  }

  @Test
  void filesThatNoFlushCanWriteAreListedWithoutPaths(@TempDir Path folder) throws Exception {
    String url = "jdbc:anabranch:" + folder;
    String files = "SELECT content, record_count, file_path IS NULL FROM table_files('t')";
    try (Connection writer = DriverManager.getConnection(url)) {
      run(writer, TABLE + "; INSERT INTO t VALUES (1, 1), (2, 2); FLUSH CATALOG");
      run(writer, "BEGIN; INSERT INTO t VALUES (3, 3); DELETE FROM t WHERE id = 1");
      assertThat(rows(writer, files))
          .containsExactlyInAnyOrder("DATA|2|false", "DATA|1|true", "POSITION_DELETES|1|true");
      run(writer, "COMMIT; INSERT INTO t VALUES (4, 4)");
      assertThat(rows(writer, files + " AT SNAPSHOT '" + ids(writer).get(1) + "'"))
          .containsExactlyInAnyOrder("DATA|2|false", "DATA|1|true");
    }
    try (Connection reader = DriverManager.getConnection(url)) {
      reader.setReadOnly(true);
      long before = count(folder);
      assertThat(rows(reader, files + " AT REF main~1")).hasSize(3).contains("DATA|1|true");
      assertThat(count(folder)).isEqualTo(before);
      reader.setReadOnly(false);
      assertThat(rows(reader, files + " AT REF main~1")).hasSize(3).contains("DATA|1|false");
      assertThat(rows(reader, "SELECT manifest_list IS NULL FROM table_snapshot('t')"))
          .containsExactly("false", "true", "false", "false");
    }
  }

  private static long count(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.count();
    }
  }
}

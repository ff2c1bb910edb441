package dev.anabranch.jdbc;

import static dev.anabranch.jdbc.Database.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A prepared change keeps its plan, and must still see all that happens between its runs. */
class StaleChangesTest {
  private final String url = "jdbc:anabranch:mem:" + UUID.randomUUID();
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(url);
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 1)");
  }

  @AfterEach
  void close() throws SQLException {
    run("SHUTDOWN");
    connection.close();
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return Database.rows(statement.executeQuery(sql));
    }
  }

  private static List<String> with(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement.execute()
        ? Database.rows(statement.getResultSet())
        : List.of("" + statement.getUpdateCount());
  }

  @ParameterizedTest
  @ValueSource(strings = {"VALUES (?)", "SELECT ?"})
  void insertFollowsTheDefinition(String source) throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (id) " + source + " RETURNING *");
    assertThat(with(insert, 1)).containsExactly("1|1");
    run("ALTER TABLE t ALTER COLUMN n SET DEFAULT 2");
    assertThat(with(insert, 2)).containsExactly("2|2");
    run("ALTER TABLE t ADD COLUMN s VARCHAR DEFAULT 'x' FIRST");
    assertThat(with(insert, 3)).containsExactly("x|3|2");
    run("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 4)");
    fails("23514", () -> with(insert, 4));
    run("ALTER TABLE t DROP CONSTRAINT small; DELETE FROM t WHERE id = 3");
    run("ALTER TABLE t ADD CONSTRAINT one UNIQUE (n)");
    fails("23505", () -> with(insert, 4));
    run("CREATE OR REPLACE TABLE t (k SERIAL, id VARCHAR)");
    assertThat(with(insert, 5)).containsExactly("1|5");
    run("DROP TABLE t");
    fails("42P01", () -> with(insert, 6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"id = ?", "id IN (SELECT ?)"})
  void updateFollowsBranchesAndRollbacks(String where) throws SQLException {
    run("INSERT INTO t VALUES (1, 10); CREATE BRANCH b");
    run("USE BRANCH b; ALTER TABLE t ADD COLUMN s INT FIRST; UPDATE t SET n = 20; USE BRANCH main");
    PreparedStatement update =
        connection.prepareStatement("UPDATE t SET n = n + 1 WHERE " + where + " RETURNING n");
    assertThat(with(update, 1)).containsExactly("11");
    run("USE BRANCH b");
    assertThat(with(update, 1)).containsExactly("21");
    run("USE BRANCH main; BEGIN");
    assertThat(with(update, 1)).containsExactly("12");
    run("ALTER TABLE t DROP COLUMN n; ALTER TABLE t ADD COLUMN n DOUBLE DEFAULT 0.5");
    assertThat(with(update, 1)).containsExactly("1.5");
    run("ROLLBACK");
    assertThat(with(update, 1)).containsExactly("12");
    run("ALTER TABLE t RENAME COLUMN n TO m");
    fails("42703", () -> with(update, 1));
  }

  @Test
  void defaultsAreComputedForEachRun() throws Exception {
    run(
        """
        CREATE TABLE log (id INT, token UUID DEFAULT uuid(), place VARCHAR DEFAULT current_catalog,
          seen TIMESTAMPTZ DEFAULT now(), rounded TIMESTAMPTZ DEFAULT current_timestamp(6));
        CREATE BRANCH b""");
    PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO log (id) VALUES (?) RETURNING seen = now() AND rounded = now(),"
                + " place = current_catalog");
    assertThat(with(insert, 1)).containsExactly("true|true");
    assertThat(with(insert, 2)).containsExactly("true|true");
    for (int id = 3; id < 6; id++) {
      insert.setInt(1, id);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(rows("SELECT count(DISTINCT token), count(DISTINCT seen) > 1 FROM log"))
        .containsExactly("5|true");
    run("USE BRANCH b");
    assertThat(with(insert, 1)).containsExactly("true|true");
  }

  @Test
  void connectionsKeepTheirOwnTimeZones() throws SQLException {
    run("CREATE TABLE times (a TIMESTAMPTZ, b TIMESTAMPTZ DEFAULT TIMESTAMPTZ '2026-01-01 12:00')");
    for (String zone : List.of("UTC", "Asia/Tokyo")) {
      try (Connection other = DriverManager.getConnection(url + "?time_zone=" + zone)) {
        with(other.prepareStatement("INSERT INTO times (a) VALUES (?)"), "2026-01-01 12:00");
      }
    }
    assertThat(rows("SELECT count(DISTINCT a), bool_and(a = b) FROM times"))
        .containsExactly("2|true");
  }

  @Test
  void connectionsRunOneTextAtOnce() throws Exception {
    run("ALTER TABLE t ADD CONSTRAINT even CHECK (n % 2 = 0)");
    List<Callable<Integer>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      int first = writer * 1000;
      writers.add(() -> writeAndRollBack(first));
    }
    ExecutorService threads = Executors.newFixedThreadPool(writers.size());
    try {
      for (Future<Integer> wrong : threads.invokeAll(writers)) {
        assertThat(wrong.get()).isZero();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** Returns how many results were wrong. */
  private int writeAndRollBack(int first) throws SQLException {
    try (Connection own = DriverManager.getConnection(url)) {
      own.setAutoCommit(false);
      PreparedStatement insert = own.prepareStatement("INSERT INTO t VALUES (?, ? * 2)");
      PreparedStatement update =
          own.prepareStatement("UPDATE t SET n = n + id * ? WHERE id = ? RETURNING n / 2");
      int wrong = 0;
      for (int id = first; id < first + 200; id++) {
        with(insert, id, id);
        wrong += with(update, 2, id).equals(List.of("" + 2 * id)) ? 0 : 1;
      }
      return wrong;
    }
  }

  @Test
  void batchFailsOnADuplicateThatALaterEntryWouldRemove() throws SQLException {
    run("INSERT INTO t VALUES (1, 0), (2, 0); ALTER TABLE t ADD COLUMN u INT");
    run("UPDATE t SET u = id; ALTER TABLE t ADD CONSTRAINT one UNIQUE (u)");
    PreparedStatement update = connection.prepareStatement("UPDATE t SET u = ? WHERE id = ?");
    for (int value : new int[] {2, 3}) {
      update.setInt(1, value);
      update.setInt(2, 1);
      update.addBatch();
    }
    fails("23505", update::executeBatch);
    assertThat(rows("SELECT u FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void batchWhoseValuesMatchManyRowsStillRunsInOrder() throws SQLException {
    run("INSERT INTO t SELECT i, i % 2 FROM generate_series(1, 6000) AS s (i)");
    PreparedStatement update = connection.prepareStatement("UPDATE t SET n = n + 1 WHERE n = ?");
    for (int value : new int[] {7, 0, 1, 1, 2}) {
      update.setInt(1, value);
      update.addBatch();
    }
    assertThat(update.executeBatch()).containsExactly(0, 3000, 6000, 0, 6000);
  }
}

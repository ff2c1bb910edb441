package dev.anabranch.sqllogic.transaction;

import static dev.anabranch.sqllogic.transaction.Sql.column;
import static dev.anabranch.sqllogic.transaction.Sql.connect;
import static dev.anabranch.sqllogic.transaction.Sql.run;
import static dev.anabranch.sqllogic.transaction.Sql.set;
import static dev.anabranch.sqllogic.transaction.Sql.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What a case file cannot say: values that are only known at run time, and calls that are not SQL.
 */
class SessionTest {
  private final String url = Sql.newSharedWarehouse();
  private Connection connection;

  @BeforeEach
  void open() throws SQLException {
    connection = connect(url);
    run(connection, "CREATE TABLE t (v INT PRIMARY KEY)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
    try (Connection last = connect(url)) {
      run(last, "SHUTDOWN");
    }
  }

  private static void assertFails(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  private int commits() throws SQLException {
    return Integer.parseInt(value(connection, "SELECT count(*) FROM sys.log"));
  }

  @Test
  void aParameterStaysAName() throws SQLException {
    String name = "x'; DROP TABLE t; --\"";
    run(connection, "CREATE BRANCH ? FROM ?", name, "main");
    run(connection, "INSERT INTO t AT BRANCH ? VALUES (?)", name, 7);
    try (PreparedStatement query =
        connection.prepareStatement("SELECT count(*) FROM t AT BRANCH ? WHERE v = ?")) {
      assertThat(query.getMetaData().getColumnCount()).isEqualTo(1);
      assertThat(query.getParameterMetaData().getParameterTypeName(2)).isEqualTo("INTEGER");
      assertThat(column(query, name, 7)).containsExactly("1");
      assertThat(column(query, "main", 7)).containsExactly("0");
      assertFails("22004", () -> column(query, null, 7));
    }
  }

  @Test
  void everySnapshotCommitAndTimeCanBeReadAndRolledBackTo() throws SQLException {
    int inserts = 24;
    for (int v = 1; v <= inserts; v++) {
      run(connection, "INSERT INTO t VALUES (?)", v);
    }
    List<String> snapshots =
        column(
            connection, "SELECT snapshot_id FROM table_snapshot('t') WHERE operation = 'append'");
    assertThat(snapshots).hasSize(inserts);
    for (int i = 0; i < inserts; i++) {
      assertThat(value(connection, "SELECT count(*) FROM t AT SNAPSHOT " + snapshots.get(i)))
          .isEqualTo("" + (i + 1));
    }
    try (PreparedStatement history =
            connection.prepareStatement(
                "SELECT made_current_at, commit_hash FROM table_history('t') WHERE snapshot_id = ?");
        ResultSet third = set(history, Long.valueOf(snapshots.get(2))).executeQuery()) {
      third.next();
      assertThat(
              value(
                  connection,
                  "SELECT count(*) FROM t AT TIMESTAMP ?",
                  third.getObject(1, OffsetDateTime.class)))
          .isEqualTo("3");
      assertThat(
              value(
                  connection,
                  "SELECT count(*) FROM t AT COMMIT " + third.getString(2).substring(0, 8)))
          .isEqualTo("3");
    }
    run(connection, "ROLLBACK TABLE t TO SNAPSHOT ?", snapshots.get(1));
    run(connection, "INSERT INTO t VALUES (9)");
    assertThat(column(connection, "SELECT v FROM t ORDER BY v")).containsExactly("1", "2", "9");
    assertThat(
            value(connection, "SELECT count(*) FROM table_history('t') WHERE is_current_ancestor"))
        .isEqualTo("3");
  }

  @Test
  void aSnapshotFromTheMiddleOfACommitCanBeRolledBackTo() throws SQLException {
    run(connection, "BEGIN; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); COMMIT");
    run(
        connection,
        "ROLLBACK TABLE t TO SNAPSHOT ?",
        value(connection, "SELECT snapshot_id FROM table_history('t')"));
    run(connection, "INSERT INTO t VALUES (3)");
    assertThat(column(connection, "SELECT v FROM t ORDER BY v")).containsExactly("1", "3");
  }

  @Test
  void theReflogLeadsBackToADroppedBranch() throws SQLException {
    run(connection, "CREATE BRANCH b; INSERT INTO t AT BRANCH b VALUES (1); DROP BRANCH b");
    run(
        connection,
        "CREATE BRANCH b AT COMMIT ?",
        value(connection, "SELECT previousHash FROM sys.reflog WHERE action = 'drop'"));
    assertThat(column(connection, "SELECT v FROM t AT BRANCH b")).containsExactly("1");
  }

  @Test
  void aPreparedQueryFollowsItsTablesItsViewsAndItsConnection() throws SQLException {
    run(
        connection,
        "CREATE BRANCH empty; CREATE VIEW w AS SELECT v FROM t; INSERT INTO t VALUES (1)");
    try (PreparedStatement query = connection.prepareStatement("SELECT * FROM w")) {
      assertThat(column(query)).containsExactly("1");
      assertThat(column(query)).containsExactly("1");
      run(connection, "UPDATE t SET v = 2");
      assertThat(column(query)).containsExactly("2");
      run(connection, "CREATE OR REPLACE VIEW w AS SELECT v * 10 AS v FROM t");
      assertThat(column(query)).containsExactly("20");
      run(connection, "CREATE SCHEMA s; CREATE TABLE s.w AS SELECT 'other' AS v");
      connection.setSchema("s");
      assertThat(column(query)).containsExactly("other");
      connection.setSchema("public");
      connection.setCatalog("lake@empty");
      assertFails("42P01", () -> column(query));
    }
  }

  @Test
  void onePlanForManyValuesAnswersAsFreshPlansDo() throws SQLException {
    run(connection, "INSERT INTO t VALUES (1), (2), (3)");
    List<Object> values =
        Arrays.asList(1, 2, 3, 1, 1.5, null, "2", 5_000_000_000L, new BigDecimal("2.5"), 0, 2);
    for (String sql :
        List.of(
            "SELECT count(*) FROM t WHERE v >= ?",
            "SELECT ?",
            "SELECT v / ? FROM t WHERE v = 3",
            "SELECT v FROM t ORDER BY v LIMIT ?",
            "SELECT 7 / ? + 0.5",
            "SELECT count(*) FROM t WHERE 7 / ? < CAST(3.2 AS DOUBLE)",
            "SELECT count(*) FROM t WHERE ? NOT IN (SELECT v FROM t)",
            "SELECT * FROM (VALUES (?), (4)) x ORDER BY 1",
            "SELECT count(*) FROM generate_series(1, least(?, 9))")) {
      try (PreparedStatement kept = connection.prepareStatement(sql)) {
        for (Object value : values) {
          try (PreparedStatement fresh = connection.prepareStatement(sql)) {
            assertThat(outcome(kept, value))
                .as("%s with %s", sql, value)
                .isEqualTo(outcome(fresh, value));
          }
        }
      }
    }
  }

  private static Object outcome(PreparedStatement query, Object value) {
    try {
      return column(query, value);
    } catch (SQLException e) {
      assertThat(e.getSQLState()).isNotEqualTo("XX000");
      return e.getSQLState();
    }
  }

  @Test
  void aKeptPlanKeepsNoTime() throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("SELECT now()")) {
      assertThat(column(query)).isNotEqualTo(column(query));
    }
  }

  @Test
  void aColumnReportsTheCatalogOfItsRef() throws SQLException {
    run(connection, "CREATE BRANCH b");
    try (PreparedStatement query =
        connection.prepareStatement("SELECT x.v, y.v FROM t x, t AT BRANCH b y")) {
      assertThat(query.getMetaData().getCatalogName(1)).isEqualTo("lake");
      assertThat(query.getMetaData().getCatalogName(2)).isEqualTo("lake@b");
    }
    run(connection, "USE BRANCH b");
    assertThat(connection.getCatalog()).isEqualTo("lake@b");
    connection.setCatalog("lake");
    assertThat(value(connection, "SELECT current_branch()")).isEqualTo("main");
  }

  @Test
  void aBatchIsOneCommitOrNone() throws SQLException {
    int before = commits();
    try (Statement batch = connection.createStatement()) {
      batch.addBatch("INSERT INTO t VALUES (1), (2)");
      batch.addBatch("CREATE TABLE u AS SELECT * FROM t");
      assertThat(batch.executeBatch()).containsExactly(2, 2);
    }
    try (PreparedStatement batch = connection.prepareStatement("UPDATE t SET v = ? WHERE v = ?")) {
      set(batch, 3, 1).addBatch();
      set(batch, 3, 2).addBatch();
      assertFails("23505", batch::executeBatch);
      set(batch, 3, 1).addBatch();
      set(batch, 4, 3).addBatch();
      assertThat(batch.executeBatch()).containsExactly(1, 1);
    }
    assertThat(column(connection, "SELECT v FROM t ORDER BY v")).containsExactly("2", "4");
    assertThat(commits()).isEqualTo(before + 2);
  }

  @Test
  void savepointsEndWithTheirTransaction() throws SQLException {
    connection.setAutoCommit(false);
    run(connection, "INSERT INTO t VALUES (1)");
    Savepoint savepoint = connection.setSavepoint();
    run(connection, "INSERT INTO t VALUES (2)");
    connection.rollback(savepoint);
    connection.setAutoCommit(true);
    assertFails("3B001", () -> connection.rollback(savepoint));
    assertThat(column(connection, "SELECT v FROM t")).containsExactly("1");
  }

  @Test
  void aReadOnlyConnectionChangesNothing() throws SQLException {
    run(connection, "CREATE BRANCH b");
    try (Connection reader = connect(url + "?read_only=true")) {
      reader.setReadOnly(false);
      for (String sql :
          List.of(
              "INSERT INTO t VALUES (1)",
              "DROP TABLE t",
              "CREATE TAG x",
              "DROP BRANCH b",
              "CREATE SCHEMA s",
              "MERGE BRANCH b",
              "OPTIMIZE TABLE t",
              "EXPLAIN ANALYZE DELETE FROM t")) {
        assertFails("25006", () -> run(reader, sql));
      }
      run(reader, "USE BRANCH b; RUN CHECKS");
    }
  }

  @Test
  void sqlNamesNoFileWithoutExternalAccess() throws SQLException {
    try (Connection confined = connect(url + "?external_access=false")) {
      assertFails("42501", () -> column(confined, "SELECT * FROM read_parquet('x.parquet')"));
    }
  }

  @Test
  void whatBreaksAViewIsWarnedOf() throws SQLException {
    run(connection, "CREATE VIEW w AS SELECT v FROM t");
    try (Statement statement = connection.createStatement()) {

      statement.execute("ALTER TABLE t RENAME COLUMN v TO x");
      assertThat(statement.getWarnings().getMessage()).contains("public.w", "no longer works");
    }
  }

  @Test
  void showCreateTableMakesTheSameTable() throws SQLException {
    run(
        connection,
        """
        CREATE TABLE "order" (id INT GENERATED BY DEFAULT AS IDENTITY (START WITH -5 INCREMENT BY -2), "a b" VARCHAR(5) NOT NULL DEFAULT 'it''s' COMMENT 'the ''b''',
          at TIMESTAMPTZ, s STRUCT<"from" INT[], m MAP<TEXT, DECIMAL(5,2)>>, v INT REFERENCES t CHECK (v > id),
          PRIMARY KEY (id, "a b"), UNIQUE (at))
        PARTITION BY (hours(at), bucket(4, id)) SORTED BY (v DESC NULLS LAST, truncate(2, "a b"))
        TBLPROPERTIES ('k' = 'v');
        CREATE INDEX ON "order" (v);
        ALTER TABLE "order" RENAME id TO "select"
        """);
    String sql = value(connection, "SHOW CREATE TABLE \"order\"");
    run(connection, "DROP TABLE \"order\"; " + sql);
    assertThat(value(connection, "SHOW CREATE TABLE \"order\""))
        .isEqualTo(sql)
        .contains("hour(at), bucket(4, \"select\")", "v DESC NULLS LAST", "v > \"select\"");
  }
}

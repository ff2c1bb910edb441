package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class ChangeCaptureTest {
  private static final String DEDUPED = "SYNC TABLE t FROM src MODE INCREMENTAL DEDUPED CDC";
  private static final String APPEND = "SYNC TABLE history FROM src.t MODE INCREMENTAL APPEND CDC";

  private Mysql mysql;
  private Database source;
  private Database lake;

  @BeforeEach
  void connect() throws Exception {
    mysql = new Mysql();
    source = mysql.root;
    lake = Database.open(Database.newWarehouse(), mysql.properties());
    source.run(
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20))",
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
    mysql.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .noneMatch(name -> name.matches("debezium.*|blc-.*|anabranch-(source|binlog).*"));
  }

  private void assertMirrored() throws SQLException {
    assertThat(lake.rows("SELECT * FROM t ORDER BY id"))
        .isEqualTo(source.rows("SELECT * FROM t ORDER BY id"));
  }

  @Test
  void aSnapshotIsFollowedByCommittedChanges() throws SQLException {
    lake.run(DEDUPED, APPEND);
    source.run(
        "INSERT INTO t VALUES (3, 'c'), (4, 'd')",
        "UPDATE t SET name = 'A' WHERE id = 1",
        "FLUSH BINARY LOGS",
        "SET binlog_transaction_compression = ON",
        "BEGIN",
        "UPDATE t SET id = 9 WHERE id = 2",
        "DELETE FROM t WHERE id = 4",
        "COMMIT",
        "BEGIN",
        "DELETE FROM t",
        "ROLLBACK");
    try (Database open = mysql.connect()) {
      open.run("BEGIN", "INSERT INTO t VALUES (5, 'not yet')");
      lake.run(DEDUPED, APPEND);
    }
    assertMirrored();
    assertThat(lake.rows("SELECT _op, id, name FROM history ORDER BY _position, id"))
        .containsExactly(
            "snapshot | 1 | a",
            "snapshot | 2 | b",
            "insert | 3 | c",
            "insert | 4 | d",
            "update | 1 | A",
            "delete | 2 | b",
            "insert | 9 | b",
            "delete | 4 | d");

    String head = lake.head();
    source.run("CREATE TABLE other (id INT)", "INSERT INTO other VALUES (1)");
    assertThat(lake.count(DEDUPED)).isZero();
    assertThat(lake.head()).isEqualTo(head);
    lake.run("ALTER BRANCH main ASSIGN REF main~2", DEDUPED);
    assertMirrored();
  }

  @Test
  void anAddedColumnIsFollowed() throws SQLException {
    lake.run(DEDUPED, APPEND);
    source.run(
        "INSERT INTO t VALUES (3, 'c')",
        "ALTER TABLE t ADD COLUMN size INT DEFAULT 7 COMMENT 'do not drop' AFTER id, ADD INDEX (name)",
        "INSERT INTO t VALUES (4, 8, 'd')");
    lake.run(DEDUPED, APPEND);
    source.run(
        "DROP INDEX name ON t",
        "CREATE TABLE IF NOT EXISTS t (x INT PRIMARY KEY)",
        "INSERT INTO t VALUES (5, 9, 'e')");
    lake.run(DEDUPED, APPEND);
    assertThat(lake.rows("SELECT size FROM t ORDER BY id"))
        .containsExactly("7", "7", "7", "8", "9");
    assertThat(lake.rows("SELECT name, size FROM history WHERE id > 2 ORDER BY id"))
        .containsExactly("c | NULL", "d | 8", "e | 9");
  }

  @Test
  void otherDdlIsNamedAndResetMendsIt() throws SQLException {
    String create = "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20))";
    lake.run(DEDUPED);
    source.run(
        "CREATE DATABASE elsewhere", "CREATE TABLE spare (id INT PRIMARY KEY, name VARCHAR(20))");
    for (List<String> statements :
        List.of(
            List.of("TRUNCATE TABLE t"),
            List.of("ALTER TABLE t DROP COLUMN name, ADD COLUMN name VARCHAR(20)"),
            List.of("RENAME TABLE t TO old, spare TO t"),
            List.of("ALTER TABLE t RENAME TO elsewhere.gone", create),
            List.of("ALTER TABLE " + mysql.name + ".`t` MODIFY name VARCHAR(9)"),
            List.of("DROP TABLE `t`", create))) {
      source.run("REPLACE INTO t VALUES (7, 'x')");
      source.run(statements.toArray(String[]::new));
      lake.refuses(DEDUPED, "58S02", statements.get(0).substring(0, 11), "RESET");
      lake.run(DEDUPED + " RESET");
      assertMirrored();
    }
    source.run(
        "DELETE FROM old",
        "ALTER TABLE old CHANGE name t TEXT, ADD CONSTRAINT f FOREIGN KEY (id) REFERENCES t (id)",
        "CREATE TABLE elsewhere.t (id INT, n INT)",
        "ALTER TABLE elsewhere.t DROP n",
        "DROP TABLE elsewhere.t",
        "DROP DATABASE elsewhere",
        "DROP TABLE old",
        "INSERT INTO t VALUES (8, 'y')");
    assertThat(lake.count(DEDUPED)).isOne();
  }

  @Test
  void aReadThatEndsEarlyLeavesALongLogBehind() throws SQLException {
    lake.run(DEDUPED);
    source.run(
        "TRUNCATE t",
        "INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 299)"
            + " SELECT a.i * 300 + b.i, 'x' FROM n a, n b");
    lake.refuses(DEDUPED, "58S02", "TRUNCATE");
  }

  @Test
  void aHiddenKeyIsLoadedAndACascadeIsFollowedWhereItIsLogged() throws SQLException {
    String sync = "SYNC TABLE notes FROM src MODE INCREMENTAL DEDUPED CDC";
    source.run(
        "SET sql_generate_invisible_primary_key = ON",
        "CREATE TABLE notes (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO notes VALUES (1), (2)");
    if (source.rows("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'").isEmpty()) {
      lake.refuses(sync, "0A000", "cascading");
      return;
    }
    lake.run(sync);
    source.run("DELETE FROM t WHERE id = 1");
    lake.run(sync);
    assertThat(lake.rows("SELECT t, my_row_id FROM notes")).containsExactly("2 | 2");
  }

  /** Each on a connection of its own, as a transaction manager has them. */
  private void prepare(String xid, String... statements) throws SQLException {
    try (Database branch = mysql.connect()) {
      branch.run(
          "SET binlog_transaction_compression = " + xid.startsWith("packed"),
          "XA START '" + xid + "'");
      branch.run(statements);
      branch.run("XA END '" + xid + "'", "XA PREPARE '" + xid + "'");
    }
  }

  private void syncBoth() throws SQLException {
    lake.run(DEDUPED, APPEND);
    assertMirrored();
  }

  @Test
  void anXaTransactionIsLoadedOnceWhereItCommits() throws SQLException {
    prepare("early", "INSERT INTO t VALUES (3, 'of an earlier use')");
    source.run("XA ROLLBACK 'early'");
    prepare("early", "INSERT INTO t VALUES (3, 'early')");
    prepare("early undone", "DELETE FROM t WHERE id = 2");
    source.run("FLUSH BINARY LOGS");
    syncBoth();

    prepare("undone", "INSERT INTO t VALUES (4, 'undone')");
    prepare("packed undone", "INSERT INTO t VALUES (5, 'undone')");
    prepare(
        "packed late",
        "INSERT INTO t VALUES (6, 'late')",
        "UPDATE t SET name = 'later' WHERE id = 6");
    prepare("prompt", "UPDATE t SET name = 'prompt' WHERE id = 1");
    source.run(
        "XA ROLLBACK 'undone'",
        "XA ROLLBACK 'packed undone'",
        "XA ROLLBACK 'early undone'",
        "INSERT INTO t VALUES (8, 'plain')",
        "XA COMMIT 'prompt'",
        "XA COMMIT 'early'");
    prepare("late undone", "INSERT INTO t VALUES (7, 'undone')");
    syncBoth();

    source.run(
        "XA ROLLBACK 'late undone'",
        "UPDATE t SET name = 'again' WHERE id = 3",
        "XA COMMIT 'packed late'",
        "DELETE FROM t WHERE id = 6");
    syncBoth();
    syncBoth();
    assertThat(lake.rows("SELECT _op, id, name FROM history ORDER BY _position, id"))
        .containsExactly(
            "snapshot | 1 | a",
            "snapshot | 2 | b",
            "insert | 8 | plain",
            "update | 1 | prompt",
            "insert | 3 | early",
            "update | 3 | again",
            "insert | 6 | late",
            "update | 6 | later",
            "delete | 6 | later");
  }

  @Test
  void aLongCompressedXaTransactionAtTheEndOfTheLogIsReadWhole() throws SQLException {
    lake.run(DEDUPED);
    source.run(
        "SET binlog_transaction_compression = ON",
        "XA START 'one'",
        "INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99)"
            + " SELECT 3 + a.i * 100 + b.i, 'x' FROM n a, n b",
        "XA END 'one'",
        "XA COMMIT 'one' ONE PHASE");
    assertThat(lake.count(DEDUPED)).isEqualTo(10_000);
  }

  @Test
  void anXaCommitWhoseRowsWerePurgedOffersReset() throws SQLException {
    prepare("old", "DELETE FROM t WHERE id = 1");
    source.run("FLUSH BINARY LOGS");
    source.run(
        "PURGE BINARY LOGS TO '" + source.value("SHOW BINARY LOG STATUS").split(" ")[0] + "'");
    lake.run(DEDUPED);
    source.run("XA COMMIT 'old'");
    lake.refuses(DEDUPED, "58S02", "XA", "RESET");
  }

  @Test
  void aSessionThatLogsLessThanWholeRowsIsFoundOut() throws SQLException {
    source.run(
        "ALTER TABLE t ADD notes JSON, ADD story TEXT",
        "UPDATE t SET notes = '{\"count\": 1, \"seen\": \"at the weir, below the old mill\"}'",
        "CREATE VIEW v AS SELECT * FROM t");
    for (List<String> session :
        List.of(
            List.of("SET binlog_format = STATEMENT", "/* app */ UPDATE v SET name = 'c'"),
            List.of(
                "SET binlog_format = MIXED",
                "USE mysql",
                "DELETE FROM " + mysql.name + ".t WHERE id = 2"),
            List.of("SET binlog_row_image = MINIMAL", "UPDATE t SET name = 'd'"),
            List.of("SET binlog_row_image = NOBLOB", "UPDATE t SET name = 'e'"),
            List.of(
                "SET binlog_row_value_options = PARTIAL_JSON",
                "UPDATE t SET notes = JSON_SET(notes, '$.count', 2)"))) {
      lake.run(DEDUPED + " RESET");
      try (Database other = mysql.connect()) {
        other.run(session.toArray(String[]::new));
      }
      lake.refuses(DEDUPED, "58S02", session.get(0).split(" ")[1], "RESET");
    }
  }

  @Test
  void suchASessionMayWriteElsewhere() throws SQLException {
    String elsewhere = mysql.name + "_tools";
    source.run(
        "CREATE DATABASE " + elsewhere,
        "CREATE TABLE " + elsewhere + ".t (id INT PRIMARY KEY, n INT)",
        "CREATE TABLE beside (id INT PRIMARY KEY, n INT, notes JSON)",
        "INSERT INTO beside VALUES (1, 1, '{\"count\": 1, \"seen\": \"at the weir\"}')");
    lake.run(DEDUPED);
    source.run(
        "INSERT INTO t VALUES (3, 'c')",
        "CREATE TABLE copied AS SELECT * FROM t",
        "SET binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON",
        "UPDATE beside SET notes = JSON_SET(notes, '$.count', 2)",
        "SET binlog_format = STATEMENT",
        "REPLACE INTO `" + elsewhere + "`.`t` SELECT 1, count(*) FROM t",
        "USE " + elsewhere,
        "UPDATE t SET n = 0");
    assertThat(lake.count(DEDUPED)).isOne();
  }

  @Test
  void onlyInnodbIsFollowed() throws SQLException {
    source.run("CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM");
    lake.refuses("SYNC SCHEMA raw FROM src MODE INCREMENTAL APPEND CDC", "0A000", ".old", "MyISAM");
    lake.run(DEDUPED);
    source.run("ALTER TABLE t ENGINE = MEMORY");
    lake.refuses(DEDUPED, "0A000", "MEMORY");
  }

  @Test
  void aPurgedPositionOffersReset() throws SQLException {
    lake.run(DEDUPED);
    source.run("DELETE FROM t WHERE id = 1", "FLUSH BINARY LOGS");
    source.run(
        "PURGE BINARY LOGS TO '" + source.value("SHOW BINARY LOG STATUS").split(" ")[0] + "'");
    lake.refuses(DEDUPED, "58S02", "no longer holds", "RESET");
    lake.run(DEDUPED + " RESET");
    assertMirrored();
  }

  @Test
  void aSchemaTakesInNewTablesWithOnlyLocksOnTables() throws SQLException {
    Map<String, String> modest = mysql.properties();
    modest.put("source.src.user", "modest");
    modest.put("source.src.option.sslMode", "REQUIRED");
    source.run(
        "CREATE USER modest IDENTIFIED BY '" + Server.PASSWORD + "'",
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO modest",
        "GRANT SELECT, LOCK TABLES ON " + mysql.name + ".* TO modest");
    String sync = "SYNC SCHEMA public FROM src MODE INCREMENTAL DEDUPED CDC";
    try (Database other = Database.open(Database.newWarehouse(), modest)) {
      other.run(sync);
      source.run(
          "CREATE TABLE `a,b.c (+` (`i d` INT PRIMARY KEY)",
          "INSERT INTO `a,b.c (+` VALUES (1)",
          "DELETE FROM t WHERE id = 1");
      other.run(sync);
      source.run("UPDATE `a,b.c (+` SET `i d` = 2");
      other.run(sync);
      assertThat(other.rows("SELECT * FROM t, \"a,b.c (+\"")).containsExactly("2 | b | 2");
      assertThat(other.value("SELECT count(*), count(DISTINCT mark) FROM sys.loads"))
          .isEqualTo("2 | 1");
    }
  }

  @Test
  void aServerWithoutGtidsIsReadToo() throws SQLException {
    for (String mode : List.of("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF")) {
      source.run("SET GLOBAL gtid_mode = " + mode);
    }
    source.run("INSERT INTO t VALUES (3, 'c')");
    lake.run(APPEND);
    source.run("INSERT INTO t VALUES (4, 'd')");
    endWithALoggedRollback();
    assertThat(lake.count(APPEND)).isOne();
    for (String mode : List.of("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON")) {
      source.run("SET GLOBAL gtid_mode = " + mode);
    }
  }

  /** It takes a transaction that writes to two engines, which GTIDs forbid. */
  private void endWithALoggedRollback() throws SQLException {
    String elsewhere = mysql.name + "_mixed";
    source.run(
        "SET GLOBAL enforce_gtid_consistency = OFF",
        "CREATE DATABASE " + elsewhere,
        "USE " + elsewhere,
        "CREATE TABLE undone (id INT)",
        "CREATE TABLE kept (id INT) ENGINE = MyISAM",
        "SET binlog_format = STATEMENT",
        "BEGIN",
        "INSERT INTO undone VALUES (1)",
        "INSERT INTO kept VALUES (1)",
        "ROLLBACK",
        "SET GLOBAL enforce_gtid_consistency = ON");
  }

  /** {@code -Dcapture.rows=10000000} runs it at full size. */
  @Test
  void aThousandChangesRewriteNoFile() throws SQLException {
    int rows = Integer.getInteger("capture.rows", 50_000);
    source.run(
        "DELETE FROM t",
        "SET cte_max_recursion_depth = 20000, sql_log_bin = 0",
        ("INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)"
                + " SELECT a.i * 10000 + b.i AS id, concat('n', b.i) FROM n a, n b WHERE a.i < %d ORDER BY id")
            .formatted(rows / 10_000),
        "SET sql_log_bin = 1");
    assertThat(lake.count(DEDUPED)).isEqualTo(rows);
    String files = "SELECT file_path FROM TABLE(table_files('t'))";
    List<String> before = lake.rows(files);
    source.run("UPDATE t SET name = 'changed' WHERE id % " + rows / 1000 + " = 0");
    assertThat(lake.count(DEDUPED)).isEqualTo(1000);
    assertThat(lake.rows(files)).containsAll(before);
    assertThat(lake.value("SELECT sum(record_count) FROM TABLE(table_files('t'))"))
        .isEqualTo("" + (rows + 2000));
    assertThat(lake.value("SELECT count(*), count(*) FILTER (WHERE name = 'changed') FROM t"))
        .isEqualTo(rows + " | 1000");
  }
}

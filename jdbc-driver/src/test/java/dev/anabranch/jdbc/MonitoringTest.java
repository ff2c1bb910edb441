package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest extends Database {
  private static final String OUTCOMES =
      "SELECT sql_text, state, row_count, sql_state FROM sys.statements";

  private static List<String> rows(Connection other, String query) throws SQLException {
    return rows(other.createStatement().executeQuery(query));
  }

  @Test
  void everyWayToRunSqlIsListedWithItsOutcomeAndNoValue() throws SQLException {
    statement.execute("CREATE TABLE t (s VARCHAR); CREATE BRANCH b");
    connection.setAutoCommit(false);
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
      insert.setString(1, "secret");
      insert.addBatch();
      insert.addBatch();
      insert.executeBatch();
    }
    connection.commit();
    statement.addBatch("INSERT INTO t VALUES ('secret') -- secret");
    statement.addBatch("DELETE FROM t");
    statement.executeBatch();
    connection.setAutoCommit(true);
    fails("22012", () -> rows("SELECT 1 / (i - 2) FROM generate_series(1, 3) g(i)"));
    fails("42P01", () -> rows("TABLE absent"));
    rows("SHOW BRANCHES");

    assertThat(rows(OUTCOMES))
        .containsExactly(
            "CREATE TABLE t (s VARCHAR)|FINISHED|0|null",
            "CREATE BRANCH b|FINISHED|1|null",
            "INSERT INTO t VALUES (?)|FINISHED|2|null",
            "COMMIT|FINISHED|0|null",
            "INSERT INTO t VALUES (?); DELETE FROM t|FINISHED|4|null",
            "COMMIT|FINISHED|0|null",
            "SELECT ? / (i - ?) FROM generate_series(?, ?) g(i)|FAILED|0|22012",
            "TABLE absent|FAILED|0|42P01",
            "SHOW BRANCHES|FINISHED|2|null",
            OUTCOMES + "|RUNNING|0|null");
  }

  @Test
  void anotherConnectionsQueryIsOpenUntilItsResultOrConnectionCloses() throws SQLException {
    statement.execute("CREATE BRANCH b");
    String ada =
        "SELECT connection_id, ref_name, state FROM sys.statements WHERE user_name = 'ada'";
    try (Connection other = DriverManager.getConnection(url + "&user=ada&branch=b")) {
      ResultSet first = other.createStatement().executeQuery("SELECT 1");
      other.createStatement().executeQuery("SHOW LOG");
      assertThat(rows(ada)).containsExactly("2|b|IDLE", "2|b|IDLE");

      first.close();
      assertThat(rows(ada)).containsExactly("2|b|FINISHED", "2|b|IDLE");
    }
    assertThat(rows(ada)).containsExactly("2|b|FINISHED", "2|b|FINISHED");
  }

  @Test
  void aConnectionWithOtherRightsSeesOnlyItsOwnStatements() throws SQLException {
    statement.execute("CREATE TABLE t (n INT)");
    for (String rights :
        List.of(
            "read_only=true",
            "sandbox=monitoring",
            "external_access=false",
            "s3.access-key-id=a&s3.secret-access-key=b")) {
      try (Connection other = DriverManager.getConnection(url + "&" + rights)) {
        assertThat(rows(other, OUTCOMES)).as(rights).containsExactly(OUTCOMES + "|RUNNING|0|null");
      }
    }
    assertThat(rows(OUTCOMES)).hasSize(2);
  }

  @Test
  void onlyTheLatestStatementsAreKept() throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("SELECT 1")) {
      for (int i = 0; i < 250; i++) {
        query.executeQuery().close();
      }
    }
    assertThat(rows("SELECT count(*), min(statement_id) FROM sys.statements"))
        .containsExactly("201|51");
  }

  @Test
  void settingsShowNoSecret() throws SQLException {
    String properties =
        "&memory_limit=8MB&s3.secret-access-key=hush&s3.access-key-id=hush&hadoop.any=hush"
            + "&source.shop.url=hush&rest.token=hush&hush=hush&password=hush"
            + "&s3.endpoint=http://ada:hush@127.0.0.1:1&client.region=north&catalog.c.type=rest"
            + "&catalog.c.uri=http://127.0.0.1:1&catalog.c.credential=hush";
    try (Connection other = DriverManager.getConnection(url + properties)) {
      assertThat(rows(other, "TABLE sys.settings").toString()).doesNotContain("hush");
      assertThat(rows(other, "SELECT name, setting FROM sys.settings"))
          .contains(
              "memory_limit|8388608",
              "schema|public",
              "s3.endpoint|***",
              "client.region|north",
              "catalog.c.type|rest",
              "catalog.c.credential|***",
              "hadoop.any|***");
    }
  }

  @Test
  void anEndpointWithAQueryIsHidden() throws SQLException {
    try (Connection other =
        DriverManager.getConnection(url + "&s3.endpoint=http://127.0.0.1:1/?key=hush")) {
      assertThat(rows(other, "SELECT name, setting FROM sys.settings")).contains("s3.endpoint|***");
      assertThat(other.getMetaData().getURL()).doesNotContain("hush");
    }
  }

  @Test
  void memoryShowsWhatAnOpenQueryHolds() throws SQLException {
    String used = "SELECT used_bytes FROM sys.memory WHERE name = 'this connection'";
    try (ResultSet sorted = row("SELECT i FROM generate_series(1, 100000) g(i) ORDER BY -i")) {
      assertThat(row(used).getLong(1)).isGreaterThan(sorted.getLong(1));
    }
    assertThat(rows("SELECT name FROM sys.memory")).contains("statements", "commits");
  }

  @Test
  void theTablesAreInTheMetaData() throws SQLException {
    assertThat(rows(connection.getMetaData().getTables("lake", "sys", "%", null), "TABLE_NAME"))
        .contains("memory", "settings", "statements");
  }

  @Test
  void commitsAndSpillsAreLoggedWhenAskedFor(@TempDir Path spill) throws SQLException {
    Logger logger = Logger.getLogger("dev.anabranch");
    List<String> heard = new CopyOnWriteArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            heard.add(record.getLoggerName() + " " + record.getMessage());
            throw new IllegalStateException("A broken handler fails no statement");
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    try (Connection other =
        DriverManager.getConnection(url + "&debug.spill=true&temp_directory=" + spill)) {
      statement.execute("CREATE TABLE t (n INT); CREATE BRANCH logged");
      assertThat(heard).isEmpty();

      logger.setLevel(Level.FINE);
      statement.execute("INSERT INTO t AT BRANCH logged VALUES (1)");
      rows(other, "SELECT i FROM generate_series(1, 10000) g(i) ORDER BY -i");
    } finally {
      logger.setLevel(null);
      logger.removeHandler(handler);
    }
    assertThat(heard)
        .anyMatch(line -> line.matches("dev.anabranch.commit Committed \\w+ to 'logged' in .*"))
        .anyMatch(line -> line.matches("dev.anabranch.spill Spilled \\d+ bytes .*"));
  }
}

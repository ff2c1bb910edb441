package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.jdbc.progress.QueryProgress;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatementTest extends Database {
  private static final String ENDLESS =
      "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS s (n)";

  @BeforeEach
  void createTable() throws SQLException {
    statement.execute("CREATE TABLE t (v INT PRIMARY KEY)");
  }

  @Test
  void allStatementsOfAStringRunAndGiveTheirResultsInOrder() throws SQLException {
    assertThat(
            statement.execute(
                "INSERT INTO t VALUES (1), (2); SELECT count(*) FROM t; DELETE FROM t WHERE v = 1;;"))
        .isFalse();
    assertThat(rows("SELECT v FROM t")).containsExactly("2");
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(rows(statement.getResultSet())).containsExactly("2");
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void theWrongMethodRunsNothing() throws SQLException {
    fails("07005", () -> statement.executeQuery("INSERT INTO t VALUES (1)"));
    fails("07003", () -> statement.executeUpdate("INSERT INTO t VALUES (1); SELECT 1"));
    fails("07001", () -> statement.execute("INSERT INTO t VALUES (?)"));
    assertThat(rows("SELECT v FROM t")).isEmpty();
  }

  @Test
  void argumentsThatCannotBeHonouredAreRefused() throws SQLException {

    fails("22023", () -> statement.getMoreResults(99));
    assertThat(rows("SELECT v FROM t")).isEmpty();
    connection.close();
    fails("08003", () -> connection.setClientInfo("ApplicationName", "late"));
  }

  @Test
  void aCommandAnswersWithRowsOrACount() throws SQLException {
    assertThat(rows(statement.executeQuery("CREATE BRANCH a"), "ok")).containsExactly("true");
    assertThat(statement.executeUpdate("CREATE BRANCH b")).isNotNegative();
    assertThat(rows("SHOW BRANCHES")).hasSize(3);
  }

  @Test
  void aBatchIsOneCommitOrNone() throws SQLException {
    int commits = rows("SHOW LOG").size();
    statement.addBatch("INSERT INTO t VALUES (1), (2)");
    statement.addBatch("INSERT INTO t VALUES (3); DELETE FROM t WHERE v < 3");
    assertThat(statement.executeBatch()).containsExactly(2, 3);
    statement.addBatch("INSERT INTO t VALUES (4)");
    statement.addBatch("INSERT INTO t VALUES (3)");
    assertThat(((BatchUpdateException) fails("23505", statement::executeBatch)).getUpdateCounts())
        .containsExactly(Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED);
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(rows("SELECT v FROM t")).containsExactly("3");
    assertThat(rows("SHOW LOG")).hasSize(commits + 1);
  }

  @Test
  void errorsHaveTheirSubclasses() {
    assertThat((Throwable) fails("42601", () -> statement.execute("SELEC 1")))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertThat((Throwable) fails("22012", () -> statement.execute("SELECT 1 / 0")))
        .isInstanceOf(SQLDataException.class);
    assertThat((Throwable) fails("23505", () -> statement.execute("INSERT INTO t VALUES (1), (1)")))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
    fails(
        "54001",
        () -> statement.execute("SELECT " + "abs(".repeat(20_000) + "1" + ")".repeat(20_000)));
  }

  @Test
  void aTimeOutStopsTheStatementAndSparesTheNext() throws SQLException {
    statement.setQueryTimeout(1);
    assertThat((Throwable) fails("57014", () -> statement.execute(ENDLESS)))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    assertThat(rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
  }

  @Test
  void anotherThreadCancels() throws Exception {
    Future<SQLException> running =
        CompletableFuture.supplyAsync(() -> fails("57014", () -> statement.execute(ENDLESS)));
    while (!running.isDone()) {
      statement.cancel();
      Thread.sleep(20);
    }
    assertThat((Throwable) running.get()).isNotInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void anotherThreadSeesTheProgress() throws Exception {
    QueryProgress progress = statement.unwrap(QueryProgress.class);
    Future<SQLException> running =
        CompletableFuture.supplyAsync(() -> fails("57014", () -> statement.execute(ENDLESS)));
    while (progress.rows() == 0 && !running.isDone()) {
      Thread.sleep(5);
    }
    statement.cancel();
    running.get();

    statement.execute("CREATE TABLE many AS SELECT * FROM generate_series(1, 10000) AS s (n)");
    assertThat(rows(statement.executeQuery("SELECT sum(n) FROM many"))).containsExactly("50005000");
    assertThat(progress.rows()).isGreaterThanOrEqualTo(10_000);
    assertThat(progress.fraction()).hasValue(1);
  }

  @Test
  void closingTheConnectionStopsWhatRuns() throws Exception {
    ResultSet endless = row("SELECT * FROM generate_series(1, 1000000000000000)");
    Future<SQLException> reading =
        CompletableFuture.supplyAsync(
            () ->
                catchThrowableOfType(
                    SQLException.class,
                    () -> {
                      while (endless.next()) {
                        endless.getLong(1);
                      }
                    }));
    assertThat(connection.isValid(0)).isTrue();
    connection.abort(Runnable::run);
    assertThat(connection.isValid(0)).isFalse();
    assertThat(reading.get().getSQLState()).isIn("57014", "55000");
    assertThat(statement.isClosed() && endless.isClosed()).isTrue();
    fails("08003", () -> statement.execute("SELECT 1"));
  }

  @Test
  void closeOnCompletionWaitsForTheCaller() throws SQLException {
    statement.closeOnCompletion();
    ResultSet first = statement.executeQuery("SELECT 1");
    ResultSet second = statement.executeQuery("SELECT 2");
    assertThat(first.isClosed() && !statement.isClosed()).isTrue();
    second.close();
    assertThat(statement.isClosed()).isTrue();
  }

  @Test
  void warningsLastUntilTheNextExecution() throws SQLException {
    statement.execute("CREATE VIEW w AS SELECT v FROM t");
    statement.execute("ALTER TABLE t RENAME COLUMN v TO x");
    assertThat(statement.getWarnings().getMessage()).contains("public.w");
    statement.execute("SELECT 1");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void escapesAreUnderstood() throws SQLException {
    assertThat(
            rows(
                "SELECT {d '2024-01-02'}, {t '03:04:05'}, {ts '2024-01-02 03:04:05'}, {fn UCASE('a')}"))
        .containsExactly("2024-01-02|03:04:05|2024-01-02 03:04:05|A");
  }
}

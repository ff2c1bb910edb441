package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.jdbc.AnabranchDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The network and login time-outs, against a store that stops answering. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentStoreTest {
  private final CompletableFuture<Boolean> answers = new CompletableFuture<>();
  private final Vault vault = new Vault();
  private final String url =
      "jdbc:anabranch:" + vault.root + "?cache_size=0&" + Vault.KEY + "=" + Vault.FULL_ACCESS;

  /** As in a socket read, an interrupt does not end the wait. */
  private void fallSilent() {
    vault.beforeRequest = answers::join;
  }

  @AfterEach
  void answer() {
    answers.complete(true);
    vault.close();
  }

  private static void awaitNoThread(String names) throws InterruptedException {
    while (Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches(names))) {
      Thread.sleep(10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"query", "fetch", "insert", "commit", "metadata", "close"})
  void aCallThatHangsClosesTheConnection(String call) throws Exception {
    Connection connection = DriverManager.getConnection(url + "&threads=1");
    Statement statement = connection.createStatement();
    statement.execute("CREATE TABLE t (n INT); CREATE TABLE big (n BIGINT)");
    statement.execute("INSERT INTO big SELECT x FROM generate_series(1, 200000) AS g (x)");
    connection.setAutoCommit(!call.equals("commit"));
    statement.execute("INSERT INTO t VALUES (1)");
    ResultSet rows =
        connection
            .createStatement()
            .executeQuery(
                "SELECT x FROM generate_series(1, 500000) AS g (x) UNION ALL SELECT n FROM big");
    connection.setNetworkTimeout(Runnable::run, 500);
    fallSilent();
    SQLException error =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              switch (call) {
                case "query" -> statement.executeQuery("SELECT sum(n) FROM big");
                case "fetch" -> {
                  while (rows.next()) {
                    rows.getLong(1);
                  }
                }
                case "insert" -> statement.executeUpdate("INSERT INTO t VALUES (2)");
                case "commit" -> connection.commit();
                case "metadata" -> connection.getMetaData().getCatalogs();
                default -> connection.close();
              }
            });
    assertThat(error.getSQLState()).isEqualTo("08003");
    assertThat(error.getMessage()).contains("network time-out of 500 ms");
    assertThat(connection.isClosed()).isTrue();
    rows.close();
    statement.close();
    connection.close();
    answers.complete(true);
    awaitNoThread("anabranch-(call|abort)");
    assertThat(vault.openClients).hasValue(0);
  }

  @Test
  void callsThatAnswerAreUnchanged() throws Exception {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      connection.setNetworkTimeout(Runnable::run, 100_000);
      assertThat(connection.getNetworkTimeout()).isEqualTo(100_000);
      statement.addBatch("CREATE TABLE t (n INT)");
      statement.addBatch("INSERT INTO t VALUES (1), (2)");
      assertThat(statement.executeBatch()).containsExactly(0, 2);
      assertThatThrownBy(() -> statement.execute("SELECT 1 / (n - 1) FROM t"))
          .isInstanceOf(SQLDataException.class);
      Thread.currentThread().interrupt();
      SQLException stopped =
          catchThrowableOfType(SQLException.class, () -> statement.execute("DELETE FROM t"));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(stopped.getSQLState()).isEqualTo("57014");
      assertThat(statement.executeUpdate("DELETE FROM t")).isEqualTo(2);
    }
    awaitNoThread("anabranch-call");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoginThatHangsFailsAndIsClosedWhenItEnds(boolean byDataSource) throws Exception {
    AnabranchDataSource source = new AnabranchDataSource(url);
    source.setLoginTimeout(1);
    fallSilent();
    int before = DriverManager.getLoginTimeout();
    DriverManager.setLoginTimeout(byDataSource ? 0 : 1);
    try {
      assertThatThrownBy(
              byDataSource ? source::getConnection : () -> DriverManager.getConnection(url))
          .isInstanceOf(SQLTimeoutException.class)
          .hasMessageContaining("login time-out of 1 s");
    } finally {
      DriverManager.setLoginTimeout(before);
    }
    answers.complete(true);
    awaitNoThread("anabranch-login");
    assertThat(vault.openClients).hasValue(0);
    source.setLoginTimeout(100);
    try (Connection next = source.getConnection()) {
      assertThat(next.isValid(0)).isTrue();
    }
  }
}

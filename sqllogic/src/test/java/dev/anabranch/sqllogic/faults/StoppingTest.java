package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cancel, an interrupt or an abort comes at a chosen call of the store, or during a wait. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoppingTest {
  private static final int COMMITS = 50;

  private interface Call {
    void run() throws SQLException;
  }

  /** A call on a thread of its own, and its SQLSTATE or "done". */
  private record Running(Thread thread, CompletableFuture<String> outcome) {
    static Running start(Call call) {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      Thread thread = new Thread(() -> outcome.complete(outcomeOf(call)));
      thread.setUncaughtExceptionHandler((failed, e) -> outcome.completeExceptionally(e));
      thread.start();
      return new Running(thread, outcome);
    }

    Running untilItWaitsForALock() {
      while (thread.isAlive()
          && Arrays.stream(thread.getStackTrace())
              .dropWhile(frame -> !frame.getMethodName().matches("await|park"))
              .noneMatch(
                  frame -> frame.getClassName().matches(".*(CancellableLock|CommitQueue)"))) {
        Thread.onSpinWait();
      }
      return this;
    }
  }

  private final WatchedCalls store = new WatchedCalls();
  private final String location = Mounts.mount(store);
  private final List<Client> clients = new ArrayList<>();
  private Client client;

  @BeforeEach
  void createTable() throws SQLException {
    client = connect();
    client.run("CREATE TABLE t (n INT)");
  }

  @AfterEach
  void close() throws SQLException {
    for (Client open : clients) {
      open.close();
    }
    Mounts.unmount(location);
  }

  private Client connect() throws SQLException {
    clients.add(new Client(location, Map.of()));
    return clients.get(clients.size() - 1);
  }

  private static String outcomeOf(Call call) {
    String state = "done";
    try {
      call.run();
    } catch (SQLException e) {
      state = e instanceof SQLTimeoutException ? "timed out" : e.getSQLState();
    }
    return state + (Thread.interrupted() ? ", interrupted" : "");
  }

  private static Runnable cancelling(Statement statement) {
    return () -> assertThat(outcomeOf(statement::cancel)).startsWith("done");
  }

  private static void drain(Statement statement, String sql) throws SQLException {
    if (statement.execute(sql)) {
      while (statement.getResultSet().next()) {
        statement.getResultSet().getObject(1);
      }
    }
  }

  private Connection withUncommittedRow() throws SQLException {
    Client writer = connect();
    writer.connection().setAutoCommit(false);
    writer.run("INSERT INTO t VALUES (2)");
    return writer.connection();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          commit        | abort     | 57014
          commit        | close     | 57014
          commit        | interrupt | 57014, interrupted
          setAutoCommit | abort     | 57014
          setAutoCommit | interrupt | 57014, interrupted
          COMMIT        | cancel    | 57014
          COMMIT        | time-out  | timed out
          """)
  void aCommitThatWaitsForItsBranchStopsAndNeverLands(String call, String stop, String expected)
      throws SQLException {
    Connection waiter = withUncommittedRow();
    Statement statement = waiter.createStatement();
    statement.setQueryTimeout(stop.equals("time-out") ? 1 : 0);
    WatchedCalls.Held held = store.hold("publish log/");
    Running holder = Running.start(() -> client.run("INSERT INTO t VALUES (1)"));
    held.reached().join();
    Running waiting =
        Running.start(
                switch (call) {
                  case "commit" -> waiter::commit;
                  case "setAutoCommit" -> () -> waiter.setAutoCommit(true);
                  default -> () -> statement.execute(call);
                })
            .untilItWaitsForALock();

    switch (stop) {
      case "abort" -> waiter.abort(Runnable::run);
      case "close" -> waiter.close();
      case "interrupt" -> waiting.thread().interrupt();
      case "cancel" -> statement.cancel();
      default -> {}
    }

    assertThat(waiting.outcome().join()).isEqualTo(expected);
    held.release();
    assertThat(holder.outcome().join()).isEqualTo("done");
    assertThat(client.run("TABLE t")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"read log/, 57014, 0", "publish log/, 40003, 1"})
  void afterAnAbortNoCommitIsReportedAsDone(String call, String expected, String rows)
      throws SQLException {
    Connection writer = withUncommittedRow();
    WatchedCalls.Held held = store.hold(call);
    Running commit = Running.start(writer::commit);
    held.reached().join();

    List<Runnable> cleanUp = new ArrayList<>();
    writer.abort(cleanUp::add);
    held.release();

    assertThat(commit.outcome().join()).isEqualTo(expected);
    cleanUp.forEach(Runnable::run);
    assertThat(client.run("SELECT count(*) FROM t")).containsExactly(rows);
  }

  @Test
  void aChangeWhoseRecordIsWrittenIsReportedAsDone() throws SQLException {
    client.runAll(List.of("CREATE BRANCH dev", "INSERT INTO t AT BRANCH dev VALUES (0)"));
    // There, even a read after the commit would heed the cancel.
    store.seemRemote();
    client = Mounts.connect(store);
    clients.add(client);
    for (String sql :
        List.of(
            "INSERT INTO t VALUES (1)",
            "INSERT INTO t VALUES (2) RETURNING n",
            "BEGIN; INSERT INTO t VALUES (3); COMMIT",
            "MERGE BRANCH dev",
            "OPTIMIZE TABLE t",
            "CREATE TABLE copied AS TABLE t",
            "UPDATE copied SET n = 0",
            "ROLLBACK TABLE copied TO COMMIT 'main~1'",
            "INSERT INTO t VALUES (4)",
            "REVERT COMMIT 'main'",
            "CREATE TAG v1",
            "ALTER BRANCH dev ASSIGN TAG v1",
            "DROP BRANCH dev")) {
      try (Statement statement = client.connection().createStatement()) {
        Thread thread = Thread.currentThread();
        store.once(
            "published log/",
            () -> {
              cancelling(statement).run();
              thread.interrupt();
            });
        assertThat(outcomeOf(() -> drain(statement, sql))).as(sql).isEqualTo("done, interrupted");
      }
    }
    assertThat(client.run("TABLE t")).containsExactlyInAnyOrder("0", "1", "2", "3");
  }

  /** The close comes while the first INSERT is being published, and stops only what follows it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          statement  | execute | INSERT INTO t VALUES (1)                           | done
          connection | execute | INSERT INTO t VALUES (1)                           | done
          statement  | query   | INSERT INTO t VALUES (1) RETURNING n               | done
          connection | query   | INSERT INTO t VALUES (1) RETURNING n               | done
          statement  | update  | INSERT INTO t VALUES (1); INSERT INTO t VALUES (2) | 57014
          """)
  void aCloseFromAnotherThreadHidesNoOutcome(
      String closed, String call, String sql, String expected) throws SQLException {
    Connection writer = connect().connection();
    Statement statement = writer.createStatement();
    WatchedCalls.Held held = store.hold("publish log/");
    Running insert =
        Running.start(
            switch (call) {
              case "execute" -> () -> statement.execute(sql);
              case "query" -> () -> assertThat(statement.executeQuery(sql)).isNotNull();
              default -> () -> statement.executeUpdate(sql);
            });
    held.reached().join();

    Running close =
        Running.start(closed.equals("statement") ? statement::close : writer::close)
            .untilItWaitsForALock();
    held.release();

    assertThat(insert.outcome().join()).isEqualTo(expected);
    assertThat(close.outcome().join()).isEqualTo("done");
    assertThat(client.run("TABLE t")).containsExactly("1");
  }

  @Test
  void aWalkThroughHistoryStopsAtItsNextCommit() throws SQLException {
    client.runAll(List.of("CREATE BRANCH dev", "INSERT INTO t AT BRANCH dev VALUES (0)"));
    for (int i = 0; i < COMMITS; i++) {
      client.run("INSERT INTO t VALUES (1)");
    }
    for (String sql :
        List.of(
            "SHOW LOG",
            "SELECT count(*) FROM t AT COMMIT 'main~" + COMMITS + "'",
            "SELECT count(*) FROM t AT TIMESTAMP '2000-01-01 00:00:00'",
            "MERGE BRANCH dev",
            "SELECT count(*) FROM TABLE(table_history('t'))")) {
      try (Client cold = Mounts.connect(store);
          Statement statement = cold.connection().createStatement()) {
        AtomicInteger reads = new AtomicInteger();
        store.watch(
            call -> {
              if (call.matches("read log/0/0*[1-4]?\\d") && reads.incrementAndGet() == 3) {
                cancelling(statement).run();
              }
            });
        assertThat(outcomeOf(() -> drain(statement, sql))).as(sql).isEqualTo("57014");
        assertThat(reads).as(sql).hasValue(3);
        assertThat(cold.run("SHOW LOG")).hasSize(COMMITS + 2);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          read log/          | cancel    | 57014
          read log/          | interrupt | 57014, interrupted
          read .*metadata.json | cancel  | 57014
          read .*avro        | interrupt | 57014, interrupted
          read .*parquet     | cancel    | 57014
          read .*parquet     | interrupt | 57014, interrupted
          read .*parquet     | time-out  | timed out
          """)
  void aReadThatARemoteStoreNeverAnswersIsLeftBehind(String call, String stop, String expected)
      throws SQLException {
    client.runAll(List.of("INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)", "FLUSH CATALOG"));
    store.seemRemote();
    try (Client cold = Mounts.connect(store);
        Statement statement = cold.connection().createStatement()) {
      statement.setQueryTimeout(stop.equals("time-out") ? 1 : 0);
      WatchedCalls.Held held = store.hold(call);
      Running query = Running.start(() -> drain(statement, "TABLE t"));
      CompletableFuture.anyOf(held.reached(), query.outcome()).join();

      switch (stop) {
        case "cancel" -> statement.cancel();
        case "interrupt" -> query.thread().interrupt();
        default -> {}
      }

      assertThat(query.outcome().join()).isEqualTo(expected);
      held.release();
      assertThat(cold.run("TABLE t")).containsExactlyInAnyOrder("1", "2");
    }
  }

  /** The file is fetched in one read, and whoever unpacks it to its end meets another error. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM read_csv('%s/blanks.csv.gz')",
        "SELECT * FROM read_json('%s/blanks.json.gz')",
        "COPY INTO t FROM '%s/blanks.csv.gz'",
        "COPY INTO t FROM '%s/blanks.json.gz'",
        "COPY INTO t FROM '%s/blanks.json.gz' ON_ERROR = SKIP_FILE"
      })
  void unpackingBlanksStops(String sql) throws IOException, SQLException {
    store.put("blanks.csv.gz", gzipOfBlanks("n\n", "\n"));
    store.put("blanks.json.gz", gzipOfBlanks("[", " "));
    try (Statement statement = client.connection().createStatement()) {
      store.once("read blanks", cancelling(statement));
      assertThat(outcomeOf(() -> drain(statement, sql.formatted(location)))).isEqualTo("57014");
    }
  }

  private static byte[] gzipOfBlanks(String start, String blank) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write((start + blank.repeat(1 << 20)).getBytes(UTF_8));
      out.write(0xff);
    }
    return packed.toByteArray();
  }

  @Test
  void anInterruptAtAnyReadLeavesNothingHalfMadeInACache() throws SQLException {
    client.runAll(
        List.of(
            "INSERT INTO t VALUES (1), (2), (2), (3)",
            "FLUSH CATALOG",
            "DELETE FROM t WHERE n = 3",
            "FLUSH CATALOG"));
    String join = "SELECT count(*) FROM t a JOIN t b USING (n) JOIN t c USING (n)";
    String plan = client.run("EXPLAIN " + join).toString();
    Thread thread = Thread.currentThread();
    String outcome = "";
    int chosen = 0;
    for (; !outcome.equals("done"); chosen++) {
      try (Client cold = Mounts.connect(store)) {
        AtomicInteger left = new AtomicInteger(chosen);
        store.watch(
            call -> {
              if (left.getAndDecrement() == 0) {
                thread.interrupt();
              }
            });
        outcome = outcomeOf(() -> cold.run(join));
        store.watch(call -> {});

        assertThat(outcome).isIn("57014, interrupted", "done, interrupted", "done");
        assertThat(cold.run(join)).containsExactly("9");
        assertThat(cold.run("EXPLAIN " + join).toString()).isEqualTo(plan);
      }
    }
    assertThat(chosen).isGreaterThan(3);
  }

  @Test
  void aWaitingCommitAndALostRaceShowInSysStatements() throws SQLException {
    String listed = "SELECT state, retries FROM sys.statements WHERE sql_text = 'COMMIT'";
    Connection writer = withUncommittedRow();
    WatchedCalls.Held held = store.hold("publish log/");
    Running commit = Running.start(writer::commit);
    held.reached().join();
    assertThat(client.run(listed)).containsExactly("RUNNING|0");

    try (Client rival = Mounts.connect(store)) {
      rival.run("INSERT INTO t VALUES (1)");
    }
    held.release();

    assertThat(commit.outcome().join()).isEqualTo("done");
    assertThat(client.run(listed)).containsExactly("FINISHED|1");
  }

  @Test
  void anInterruptedThreadCanStillRollBackAndClose() throws SQLException {
    Connection writer = withUncommittedRow();

    Thread.currentThread().interrupt();
    String outcome =
        outcomeOf(
            () -> {
              writer.rollback();
              writer.setAutoCommit(true);
              writer.close();
            });

    assertThat(outcome).isEqualTo("done, interrupted");
    assertThat(client.run("TABLE t")).isEmpty();
  }
}

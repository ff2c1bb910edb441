package dev.anabranch.sqllogic.memory;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.progress.QueryProgress;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each statement here would run for days, so its ending at all shows that it can be stopped. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CancelTest {
  private static final String ENDLESS = "generate_series(1, 1000000000000000) g(i)";
  private static final String ENDLESS_COUNT = "SELECT sum(i % 7) FROM " + ENDLESS;
  private static final int VIEWS = 24;

  @TempDir Path spill;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private Database database;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    database =
        Database.open(
            "jdbc:anabranch:mem:%s?threads=2&memory_limit=4MB&temp_directory=%s"
                .formatted(UUID.randomUUID(), spill));
    database.run("CREATE TABLE t (n BIGINT) PARTITION BY (bucket(100, n))");
    statement = database.connection().createStatement();
  }

  @AfterEach
  void leavesNothing() throws Exception {
    thread.shutdown();
    try (Database closing = database) {
      assertThat(SpillFiles.in(spill)).isEmpty();
      assertThat(closing.rows("SELECT count(*) FROM t")).containsExactly("0");
    }
  }

  static Stream<String> endless() {
    return Stream.of(
        "SELECT count(*) FROM " + ENDLESS + " WHERE i % 7 > 8",
        "SELECT i FROM " + ENDLESS + " ORDER BY -i",
        "SELECT i % 1000003, count(DISTINCT i), sum(i) FROM " + ENDLESS + " GROUP BY 1",
        "SELECT rank() OVER (ORDER BY i) FROM " + ENDLESS,
        "SELECT count(*) FROM %s JOIN %s ON i = j"
            .formatted(ENDLESS, ENDLESS.replace("g(i)", "h(j)")),
        "SELECT count(*) FROM generate_series(1, 50000) a(i), generate_series(1, 50000) b(j), generate_series(1, 5000000) c(k)"
            + " WHERE i * j + k < 0",
        "WITH RECURSIVE seed AS (SELECT * FROM generate_series(1, 1000)), r(n) AS (TABLE seed UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
        "INSERT INTO t SELECT i FROM " + ENDLESS);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("endless")
  void cancelStopsARunningStatement(String sql) throws Exception {
    Future<?> running = startAndAwaitRows(sql, 400_000);
    statement.cancel();
    assertCancelled(running);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("endless")
  void anInterruptStopsARunningStatement(String sql) throws Exception {
    Future<?> running = startAndAwaitRows(sql, 400_000);

    thread.shutdownNow();

    assertCancelled(running);
  }

  @Test
  void anInterruptStopsTheReadingOfRowsAndKeepsItsFlag() throws SQLException {
    ResultSet rows = statement.executeQuery("SELECT i FROM " + ENDLESS);

    Thread.currentThread().interrupt();

    assertThatThrownBy(
            () -> {
              while (rows.next()) {
                rows.getLong(1);
              }
            })
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aTimeOutStopsPlanning() throws SQLException {
    // Each view reads the one before it four times. From the top down, none is large when made.
    database.run(
        IntStream.rangeClosed(0, VIEWS)
            .mapToObj("CREATE VIEW v%d AS TABLE t"::formatted)
            .collect(joining(";")));
    for (int view = VIEWS; view > 0; view--) {
      String arm = "TABLE v" + (view - 1);
      database.run(
          "CREATE OR REPLACE VIEW v%d AS %s"
              .formatted(view, arm + (" UNION ALL " + arm).repeat(3)));
    }
    assertTimesOut(statement, "EXPLAIN TABLE v" + VIEWS);
  }

  @Test
  void aTimeOutStopsTheWaitForAnotherStatementOfTheConnection() throws Exception {
    Future<?> running = startAndAwaitRows("CREATE TABLE never AS " + ENDLESS_COUNT, 1);
    assertTimesOut(database.connection().createStatement(), "SELECT 1");
    statement.cancel();
    assertCancelled(running);
  }

  private Future<?> startAndAwaitRows(String sql, long rows) throws Exception {
    QueryProgress progress = statement.unwrap(QueryProgress.class);
    Future<?> running = thread.submit(() -> run(statement, sql));
    while (!running.isDone() && progress.rows() < rows) {
      Thread.sleep(10);
    }
    return running;
  }

  private static boolean run(Statement statement, String sql) throws SQLException {
    ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
    return result != null && result.next();
  }

  private static void assertTimesOut(Statement statement, String sql) throws SQLException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> run(statement, sql)).isInstanceOf(SQLTimeoutException.class);
  }

  private static void assertCancelled(Future<?> running) {
    assertThatThrownBy(running::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo("57014"));
  }
}

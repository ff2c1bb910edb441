package dev.anabranch.sqllogic.latency;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Statements so small that their fixed costs are all there is. Each has a text of its own. */
final class SmallWork {
  private static final String CREATE =
      "CREATE TABLE t (id INT PRIMARY KEY, kind VARCHAR, amount INT)";
  private static final String TOTALS = "SELECT count(*), sum(id), sum(amount) FROM t";
  private static final int AGED_COMMITS = 1000;
  private static final int TIMED_COMMITS = 200;
  private static final int INSERTS = 1100;
  private static final int QUERIES = 3000;

  private static final int CONNECTIONS = 1000;

  private SmallWork() {}

  /** A further connection to a database that is open, as a pool makes them. */
  static void connections(Arena arena) throws Exception {
    try (Connection ours = arena.anabranch();
        Connection theirs = arena.duckdb()) {
      String ourUrl = ours.getMetaData().getURL();
      String theirUrl = theirs.getMetaData().getURL();
      arena.race(
          "A second connection, opened and closed",
          CONNECTIONS,
          CONNECTIONS,
          (round, watch) -> openAndClose(DriverManager.getConnection(ourUrl)),
          (round, watch) -> openAndClose(Arena.duckdb(theirUrl)));
    }
  }

  private static boolean openAndClose(Connection connection) throws SQLException {
    connection.close();
    return connection.isClosed();
  }

  private static int insert(Connection connection, int id) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(
          "INSERT INTO t VALUES (%d, 'kind %d', %d)".formatted(id, id % 7, id * 31 % 1000));
    }
  }

  /** Then the table that has had all those commits takes turns with a new one. */
  static void commits(Arena arena) throws Exception {
    try (Connection aged = arena.anabranch();
        Connection young = arena.anabranch();
        Connection duckdb = arena.duckdb()) {
      for (Connection connection : List.of(aged, young, duckdb)) {
        Sql.run(connection, CREATE);
      }
      arena.race(
          "A durable one-row commit",
          AGED_COMMITS,
          AGED_COMMITS,
          (round, watch) -> insert(aged, round),
          (round, watch) -> insert(duckdb, round));
      if (!arena.alone()) {
        Arena.check("The commits", Sql.cells(aged, TOTALS), Sql.cells(duckdb, TOTALS));
      }
      double[] early = new double[TIMED_COMMITS];
      double[] late = new double[TIMED_COMMITS];
      for (int commit = 0; commit < TIMED_COMMITS; commit++) {
        Arena.time((round, watch) -> insert(young, round), commit, new Arena.Stopwatch(), early);
        Arena.time(
            (round, watch) -> insert(aged, 2 * AGED_COMMITS + round),
            commit,
            new Arena.Stopwatch(),
            late);
      }
      double before = Arena.median(early, 0);
      double after = Arena.median(late, 0);
      Arena.print(
          "  after %,d commits: %.3f ms, in a new warehouse %.3f, ratio %.2f",
          2 * AGED_COMMITS, after, before, after / before);
    }
  }

  static void queries(Arena arena) throws Exception {
    // A filter on the key would send DuckDB through its index, which is slower for it.
    String query =
        "SELECT kind, count(*), sum(amount) FROM t WHERE amount + %d > %d GROUP BY kind ORDER BY kind";
    try (Connection ours = arena.anabranch();
        Connection theirs = arena.duckdb()) {
      for (Connection connection : List.of(ours, theirs)) {
        Sql.run(connection, CREATE);
        for (int id = 0; id < INSERTS; id++) {
          insert(connection, id);
        }
      }
      arena.race(
          "A small grouped query",
          QUERIES,
          QUERIES,
          (round, watch) -> Sql.cells(ours, query.formatted(round, round + round % 100)),
          (round, watch) -> Sql.cells(theirs, query.formatted(round, round + round % 100)));
    }
  }
}

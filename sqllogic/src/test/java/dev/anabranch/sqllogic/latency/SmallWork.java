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
  private static final int INSERTS = 1100;
  private static final int QUERIES = 3000;
  private static final int EARLY_WARM_UPS = 200;
  private static final int EARLY_RUNS = 300;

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

  private static void insert(Connection connection, int id) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "INSERT INTO t VALUES (%d, 'kind %d', %d)".formatted(id, id % 7, id * 31 % 1000));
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
      Arena.Work our =
          (round, watch) -> Sql.cells(ours, query.formatted(round, round + round % 100));
      Arena.Work their =
          (round, watch) -> Sql.cells(theirs, query.formatted(round, round + round % 100));
      arena.race("A small grouped query, runs 200 to 500", EARLY_WARM_UPS, EARLY_RUNS, our, their);
      int done = EARLY_WARM_UPS + EARLY_RUNS;
      arena.race(
          "The same, runs 3,000 to 6,000",
          QUERIES - done,
          QUERIES,
          (round, watch) -> our.run(done + round, watch),
          (round, watch) -> their.run(done + round, watch));
    }
  }
}

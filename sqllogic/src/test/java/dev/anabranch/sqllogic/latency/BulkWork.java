package dev.anabranch.sqllogic.latency;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** Many rows on their way in or out, with both engines on a disk. */
final class BulkWork {
  private static final List<String> TPCH_TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");
  private static final int FETCHED_ROWS = 10_000_000;
  private static final int BATCH_ROWS = 1_000_000;

  /** DuckDB runs a batch entry by entry, and would take minutes for as many. */
  private static final int DUCKDB_BATCH_ROWS = BATCH_ROWS / 50;

  private BulkWork() {}

  static void requireTpch(Path folder) throws NoSuchFileException {
    if (!Files.exists(folder.resolve("lineitem.parquet"))) {
      throw new NoSuchFileException(folder + " lacks TPC-H's files. Run the tpch benchmark first.");
    }
  }

  /** DuckDB loads its own format, and is done when it has checkpointed. */
  static void load(Arena arena, Path tpch, int runs) throws Exception {
    requireTpch(tpch);
    arena.race(
        "Loading TPC-H from Parquet",
        1,
        runs,
        (round, watch) -> load(arena.anabranch(), tpch, List.of(), round, watch),
        (round, watch) -> load(arena.duckdb(), tpch, List.of("CHECKPOINT"), round, watch));
  }

  private static List<String> load(
      Connection connection, Path tpch, List<String> last, int round, Arena.Stopwatch watch)
      throws SQLException {
    try (connection) {
      watch.restart();
      for (String table : TPCH_TABLES) {
        Sql.run(
            connection,
            "CREATE TABLE %s AS SELECT * FROM %s".formatted(table, Sql.readParquet(tpch, table)));
      }
      for (String statement : last) {
        Sql.run(connection, statement);
      }
      watch.stop();
      List<String> digest = new ArrayList<>();
      for (String table : TPCH_TABLES) {
        String measures = round == 0 ? everyColumn(connection, table) : "count(*)";
        digest.addAll(Sql.cells(connection, "SELECT " + measures + " FROM " + table));
      }
      return digest;
    }
  }

  private static String everyColumn(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
      List<String> measures = new ArrayList<>(List.of("count(*)"));
      for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
        String measure =
            switch (none.getMetaData().getColumnType(column)) {
              case Types.VARCHAR -> "sum(length(#)), min(#)";
              case Types.DATE -> "min(#), max(#)";
              default -> "sum(#)";
            };
        measures.add(measure.replace("#", none.getMetaData().getColumnName(column)));
      }
      return String.join(", ", measures);
    }
  }

  static void fetch(Arena arena, int runs) throws Exception {
    try (Connection ours = arena.anabranch();
        Connection theirs = arena.duckdb()) {
      for (Connection connection : List.of(ours, theirs)) {
        Sql.run(
            connection,
            """
            CREATE TABLE t AS
            SELECT x AS id, CAST(x %% 1000 AS INT) AS n, CAST(x %% 4096 AS DOUBLE) / 8 AS price,
                   'name ' || CAST(x %% 100000 AS VARCHAR) AS name
            FROM generate_series(1, %d) AS g (x)"""
                .formatted(FETCHED_ROWS));
      }
      arena.race(
          "Fetching 10M rows",
          1,
          runs,
          (round, watch) -> fetch(ours),
          (round, watch) -> fetch(theirs));
    }
  }

  private static List<Number> fetch(Connection connection) throws SQLException {
    long whole = 0;
    double prices = 0;
    long names = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT id, n, price, name FROM t")) {
      while (rows.next()) {
        whole += rows.getLong(1) + rows.getInt(2);
        prices += rows.getDouble(3);
        names += rows.getString(4).hashCode();
      }
    }
    return List.of(whole, prices, names);
  }

  static void batch(Arena arena, int runs) throws Exception {
    arena.race(
        "A batch of 1M rows, against DuckDB's of " + DUCKDB_BATCH_ROWS,
        1,
        runs,
        (round, watch) -> {
          try (Connection connection = arena.anabranch()) {
            batch(connection, BATCH_ROWS, watch);
            // The warehouse's first commit, the table's, and the batch's.
            return Sql.cells(connection, "SELECT count(*) FROM sys.log").contains("3");
          }
        },
        (round, watch) -> {
          try (Connection connection = arena.duckdb()) {
            connection.setAutoCommit(false);
            batch(connection, DUCKDB_BATCH_ROWS, watch);
            return true;
          }
        });
  }

  private static void batch(Connection connection, int rows, Arena.Stopwatch watch)
      throws SQLException {
    Sql.run(connection, "CREATE TABLE t (id BIGINT, n INT, price DOUBLE, name VARCHAR)");
    watch.restart();
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
      for (int row = 0; row < rows; row++) {
        insert.setLong(1, row);
        insert.setInt(2, row % 1000);
        insert.setDouble(3, row / 8.0);
        insert.setString(4, "name " + row);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    connection.setAutoCommit(true);
    watch.stop();
    String matching =
        """
        SELECT count(DISTINCT id), count(*) FROM t
        WHERE n = id % 1000 AND price * 8 = id AND name = 'name ' || CAST(id AS VARCHAR)""";
    Arena.check("The batch", Sql.cells(connection, matching), List.of("" + rows, "" + rows));
  }
}

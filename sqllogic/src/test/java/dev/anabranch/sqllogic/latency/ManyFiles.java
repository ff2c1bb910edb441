package dev.anabranch.sqllogic.latency;

import dev.anabranch.sqllogic.latency.Traffic.Request;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What a new connection reads to answer a selective query on a table of very many files. */
final class ManyFiles {
  private static final int FILES = 100_000;
  private static final int FILES_AT_ONCE = 5000;

  /** What a query cost. */
  record Cost(long entries, int requests, long listings, double millis) {}

  private ManyFiles() {}

  static void report() throws SQLException {
    WatchedStore store = WatchedStore.create();
    try {
      fill(store, FILES, FILES_AT_ONCE);
      int value = FILES / 3;
      print("by its partition", lookUp(store, "part", value));
      print("by a column that rises", lookUp(store, "id", value));
      String join =
          "SELECT twice FROM t JOIN (VALUES (%d), (%d)) AS v (n) ON id = n WHERE twice %% 4 = %d";
      print(
          "through a join", costOf(store, join.formatted(value, value + 1, 2 * value % 4), value));
      print("deleted", costOf(store, "DELETE FROM t WHERE id = " + value, null));
    } finally {
      store.drop();
    }
  }

  private static void print(String how, Cost cost) {
    Arena.print(
        "One of %,d files, %s: %d manifest entries read (%.2f%%), %d requests, %d listings, %.0f ms",
        FILES,
        how,
        cost.entries(),
        100.0 * cost.entries() / FILES,
        cost.requests(),
        cost.listings(),
        cost.millis());
  }

  /** File n holds one row, in which {@code part} and {@code id} are n. */
  static void fill(WatchedStore store, int files, int atOnce) throws SQLException {
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (part INT, id BIGINT, twice BIGINT) PARTITION BY (part)");
      for (int first = 0; first < files; first += atOnce) {
        Sql.run(
            connection,
            "INSERT INTO t SELECT x, x, 2 * x FROM generate_series(%d, %d) AS g (x)"
                .formatted(first, first + atOnce - 1));
      }
    }
  }

  static Cost lookUp(WatchedStore store, String column, int value) throws SQLException {
    return costOf(store, "SELECT twice FROM t WHERE %s = %d".formatted(column, value), value);
  }

  /** A query must find the row of {@code value}. With none, a statement must change one row. */
  private static Cost costOf(WatchedStore store, String sql, Integer value) throws SQLException {
    List<String> manifests;
    try (Connection connection = store.connect()) {
      manifests =
          Sql.cells(
              connection,
              """
              SELECT path, added_data_files_count + existing_data_files_count
              FROM table_manifests('t')""");
    }
    try (Connection connection = store.connect();
        Statement statement = connection.createStatement()) {
      store.traffic.take();
      Arena.Stopwatch watch = new Arena.Stopwatch();
      if (value == null) {
        Arena.check(sql, statement.executeUpdate(sql), 1);
      } else {
        Arena.check(sql, Sql.cells(connection, sql), List.of("" + 2 * value));
      }
      watch.stop();
      List<Request> requests = store.traffic.take();
      return new Cost(
          entriesRead(manifests, requests),
          requests.size(),
          requests.stream().filter(request -> request.verb().equals("LIST")).count(),
          watch.millis());
    }
  }

  /** All the entries of each manifest that the store was asked for. */
  private static long entriesRead(List<String> manifests, List<Request> requests) {
    long entries = 0;
    for (int cell = 0; cell < manifests.size(); cell += 2) {
      String path = manifests.get(cell);
      if (requests.stream().anyMatch(request -> path.endsWith(request.key()))) {
        entries += Long.parseLong(manifests.get(cell + 1));
      }
    }
    return entries;
  }
}

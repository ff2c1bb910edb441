package dev.anabranch.sqllogic.latency;

import dev.anabranch.sqllogic.latency.Traffic.Request;
import java.sql.Connection;
import java.sql.SQLException;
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
      for (String column : List.of("part", "id")) {
        Cost cost = lookUp(store, column, FILES / 3);
        Arena.print(
            "One of %,d files, by %s: %d manifest entries read (%.2f%%), %d requests, %d listings,"
                + " %.0f ms",
            FILES,
            column.equals("part") ? "its partition" : "a column that rises",
            cost.entries(),
            100.0 * cost.entries() / FILES,
            cost.requests(),
            cost.listings(),
            cost.millis());
      }
    } finally {
      store.drop();
    }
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
    try (Connection connection = store.connect()) {
      store.traffic.take();
      Arena.Stopwatch watch = new Arena.Stopwatch();
      List<String> answer =
          Sql.cells(connection, "SELECT twice FROM t WHERE %s = %d".formatted(column, value));
      watch.stop();
      Arena.check("The look-up", answer, List.of("" + 2 * value));
      List<Request> requests = store.traffic.take();
      return new Cost(
          entriesRead(connection, requests),
          requests.size(),
          requests.stream().filter(request -> request.verb().equals("LIST")).count(),
          watch.millis());
    }
  }

  /** All the entries of each manifest that the store was asked for. */
  private static long entriesRead(Connection connection, List<Request> requests)
      throws SQLException {
    List<String> manifests =
        Sql.cells(
            connection,
            """
            SELECT path, added_data_files_count + existing_data_files_count
            FROM TABLE(table_manifests('t'))""");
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

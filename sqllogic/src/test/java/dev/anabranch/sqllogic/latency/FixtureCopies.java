package dev.anabranch.sqllogic.latency;

import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.sandbox.Sandbox;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;

/** What the JUnit extension does for each test: copy the fixture, connect, and throw both away. */
final class FixtureCopies {
  private static final int COPIES = 200;

  private FixtureCopies() {}

  static void report(Arena arena) throws Exception {
    report(arena, 1, 10);
    report(arena, 500, 20_000);
  }

  private static void report(Arena arena, int tables, int rows) throws Exception {
    String warehouse = "jdbc:anabranch:" + arena.folder().resolve("fixture" + tables);
    try (Connection connection = DriverManager.getConnection(warehouse)) {
      for (int table = 0; table < tables; table++) {
        Sql.run(
            connection,
            "CREATE TABLE t%d AS SELECT * FROM generate_series(1, %d)".formatted(table, rows));
      }
    }
    double[] times = new double[COPIES];
    try (Sandbox fixture = Sandbox.open(settings(newSandbox(warehouse)))) {
      for (int round = 0; round < COPIES; round++) {
        Arena.time((same, watch) -> use(fixture, warehouse), round, new Arena.Stopwatch(), times);
      }
      fixture.unshare();
    }
    Arena.print(
        "A copy of %,d tables of %,d rows: %.3f ms (first: %.1f; slowest after it: %.1f)",
        tables,
        rows,
        Arena.median(times, 0),
        times[0],
        Arrays.stream(times).skip(1).max().orElseThrow());
  }

  private static String use(Sandbox fixture, String warehouse) throws Exception {
    String url = newSandbox(warehouse);
    try (Sandbox copy = fixture.copy(settings(url));
        Connection connection = DriverManager.getConnection(url)) {
      copy.unshare();
      return connection.getCatalog();
    }
  }

  private static String newSandbox(String warehouse) {
    return warehouse + "?sandbox=" + UUID.randomUUID();
  }

  private static Settings settings(String url) {
    return ConnectionUrl.parse(url, Map.of()).settings();
  }
}

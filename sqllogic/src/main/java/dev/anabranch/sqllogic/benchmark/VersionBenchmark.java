package dev.anabranch.sqllogic.benchmark;

import static dev.anabranch.sqllogic.benchmark.Turns.compare;
import static dev.anabranch.sqllogic.benchmark.Turns.time;

import dev.anabranch.sqllogic.benchmark.Turns.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Shows how branching and merging grow with a warehouse. Each is timed in a small and a large one
 * on a disk, in turns.
 */
@Command(name = "version-benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class VersionBenchmark implements Callable<Integer> {
  private static final int BRANCHES = 200;

  @Option(names = "--tables", description = "Tables in the large warehouse; the small one has 1")
  private int tables = 10_000;

  @Option(names = "--rows", description = "Rows in the large table; the small one has a tenth")
  private long rows = 10_000_000;

  @Option(names = "--edits", description = "Rows that each side of a merge edits")
  private int edits = 1000;

  @Option(names = "--runs", description = "Timed merges, after as many to warm up")
  private int runs = 5;

  @Option(names = "--folder", description = "Where the warehouses are made, and left")
  private Path folder = Path.of("target/benchmark");

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new VersionBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Turns.printHeading();
    try (Connection small = newWarehouse();
        Connection large = newWarehouse()) {
      compare(
          String.format(Locale.ROOT, "CREATE BRANCH with 1 and %,d tables", tables),
          BRANCHES,
          branching(small, 1),
          branching(large, tables));
    }
    for (boolean spread : new boolean[] {false, true}) {
      try (Connection small = newWarehouse();
          Connection large = newWarehouse()) {
        compare(
            String.format(
                Locale.ROOT,
                "MERGE of %,d %s edits a side in %,d and %,d rows",
                edits,
                spread ? "spread" : "adjacent",
                rows / 10,
                rows),
            runs,
            merging(small, rows / 10, spread),
            merging(large, rows, spread));
      }
    }
    return 0;
  }

  private Connection newWarehouse() throws IOException, SQLException {
    Path root = Files.createTempDirectory(Files.createDirectories(folder), "versions-");
    return DriverManager.getConnection("jdbc:anabranch:" + root);
  }

  private static Trial branching(Connection connection, int tables) throws SQLException {
    connection.setAutoCommit(false);
    for (int table = 0; table < tables; table++) {
      time(connection, "CREATE TABLE t" + table + " (id INT, name VARCHAR)");
    }
    connection.setAutoCommit(true);
    return run -> time(connection, "CREATE BRANCH b" + run);
  }

  /** The sides edit different columns, of rows that half overlap. */
  private Trial merging(Connection connection, long size, boolean spread) throws SQLException {
    time(connection, "CREATE TABLE t (id BIGINT PRIMARY KEY, a INT, b INT, note VARCHAR)");
    time(
        connection,
        "INSERT INTO t SELECT x, 0, 0, 'row ' || x FROM generate_series(0, %d) AS g (x)"
            .formatted(size - 1));
    long gap = spread ? size / (2L * edits) : 1;
    String edit = "UPDATE t AT BRANCH %s SET %s = 1 WHERE id %% %d = 0 AND id >= %d AND id < %d";
    long span = gap * edits;
    return run -> {
      String source = "source" + run;
      String target = "target" + run;
      time(connection, "CREATE BRANCH " + source);
      time(connection, "CREATE BRANCH " + target);
      time(connection, edit.formatted(source, "a", gap, 0, span));
      time(connection, edit.formatted(target, "b", gap, span / 2, span / 2 + span));
      double elapsed = time(connection, "MERGE BRANCH " + source + " INTO " + target);
      verify(connection, target, size);
      return elapsed;
    };
  }

  private void verify(Connection connection, String branch, long size) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet sums =
            statement.executeQuery("SELECT count(*), sum(a), sum(b) FROM t AT BRANCH " + branch)) {
      if (!sums.next()
          || sums.getLong(1) != size
          || sums.getLong(2) != edits
          || sums.getLong(3) != edits) {
        throw new IllegalStateException("The merge into " + branch + " gave wrong rows.");
      }
    }
  }
}

package dev.anabranch.sqllogic.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times {@code table_changes} and {@code table_blame} on a disk. Each commit updates one row: every
 * hundredth the row that is asked for, and the others rows all over the table.
 */
@Command(name = "history-benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class HistoryBenchmark implements Callable<Integer> {
  private static final int EVERY = 100;

  @Option(names = "--rows", description = "Rows in the table")
  private long rows = 10_000_000;

  @Option(names = "--commits", description = "Commits that update it")
  private int commits = 1000;

  @Option(names = "--others", description = "Commits to another table after each of those")
  private int others;

  @Option(
      names = "--merged",
      description = "Make each update on a branch, and merge it after another on main")
  private boolean merged;

  @Option(names = "--runs", description = "Timed runs of each query")
  private int runs = 5;

  @Option(names = "--folder", description = "Where the warehouse is made, and left")
  private Path folder = Path.of("target/benchmark");

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new HistoryBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    String url =
        "jdbc:anabranch:" + Files.createTempDirectory(Files.createDirectories(folder), "history-");
    try (Connection connection = DriverManager.getConnection(url)) {
      write(connection);
    }
    long ofRow = (commits + EVERY - 1) / EVERY;
    long updates = merged ? 2L * commits : commits;
    System.out.printf("%-20s %10s %12s %10s%n", "Query", "Answer", "Reopened, ms", "Again, ms");
    measure(
        url,
        "One row's changes",
        "count(*) FROM table_changes('t') WHERE from_id = 0 OR to_id = 0",
        ofRow + 1);
    measure(
        url,
        "One row's blame",
        "max(v) FROM table_blame('t') WHERE id = 0 AND message LIKE 'UPDATE%'",
        ofRow);
    measure(url, "All updates", "count(*) FROM table_changes('t', 'loaded')", updates);
    measure(
        url,
        "All rows' blame",
        "count(*) FROM table_blame('t') WHERE (v = 0) = (message LIKE 'INSERT%')",
        rows);
    return 0;
  }

  private void write(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, v INT, note VARCHAR)");
      statement.execute("CREATE TABLE other (n INT)");
      statement.execute(
          "INSERT INTO t SELECT x, 0, 'row ' || x FROM generate_series(0, %d) AS g (x)"
              .formatted(rows - 1));
      statement.execute("CREATE TAG loaded");
      Random random = new Random(1);
      for (int commit = 0; commit < commits; commit++) {
        // Even keys here, and odd ones beside a merge, so that none conflicts.
        long id = commit % EVERY == 0 ? 0 : 2 * random.nextLong(1, rows / 2);
        if (merged) {
          statement.execute("CREATE BRANCH work");
          statement.execute("UPDATE t AT BRANCH work SET v = v + 1 WHERE id = " + id);
          statement.execute(
              "UPDATE t SET v = v + 1 WHERE id = " + (2 * random.nextLong(rows / 2) + 1));
          statement.execute("MERGE BRANCH work INTO main");
          statement.execute("DROP BRANCH work");
        } else {
          statement.execute("UPDATE t SET v = v + 1 WHERE id = " + id);
        }
        for (int other = 0; other < others; other++) {
          statement.execute("INSERT INTO other VALUES (1)");
        }
      }
    }
  }

  /**
   * Medians of the first run after opening the warehouse, whose caches are empty, and the second.
   */
  private void measure(String url, String title, String query, long expected) throws SQLException {
    double[] first = new double[runs];
    double[] again = new double[runs];
    for (int run = 0; run < runs; run++) {
      try (Connection connection = DriverManager.getConnection(url)) {
        first[run] = millis(connection, query, expected);
        again[run] = millis(connection, query, expected);
      }
    }
    Arrays.sort(first);
    Arrays.sort(again);
    System.out.printf(
        Locale.ROOT,
        "%-20s %,10d %,12.0f %,10.0f%n",
        title,
        expected,
        first[runs / 2],
        again[runs / 2]);
  }

  private static double millis(Connection connection, String query, long expected)
      throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + query)) {
      if (!result.next() || result.getLong(1) != expected) {
        throw new IllegalStateException("A wrong answer to SELECT " + query);
      }
      return (System.nanoTime() - start) / 1e6;
    }
  }
}

package dev.anabranch.sqllogic.memory;

import java.lang.management.ManagementFactory;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * An application that gives the driver a memory limit far above its heap. It prints what each step
 * came to. The arguments are a folder for the warehouse, and the rows to stream.
 */
public final class SmallHeap {
  private static final String SERIES = " FROM generate_series(1, 600000) g(i)";
  private static final String TEXT = "repeat('x', 150) || i";
  private static final int PAUSES = 10;
  private static final long MOST_GROWTH_BYTES = 12 << 20;

  private SmallHeap() {}

  public static void main(String[] arguments) throws Exception {
    String url = "jdbc:anabranch:" + arguments[0] + "?threads=2&memory_limit=8GB";
    try (Database database = Database.open(url)) {
      stream(database, Long.parseLong(arguments[1]));
      long before = liveBytes();
      System.out.println(
          "collecting: " + outcome(database, "SELECT array_agg(" + TEXT + ")" + SERIES));
      System.out.println(
          "huge values: "
              + outcome(database, "SELECT repeat('x', 100000 + CAST(i AS INT))" + SERIES));
      System.out.println("at once: " + atOnce(url));
      System.out.println("memory is back: " + (liveBytes() - before < MOST_GROWTH_BYTES));
    }
  }

  /** The reader stops now and then, long enough for the other threads to run far ahead. */
  private static void stream(Database database, long rows)
      throws SQLException, InterruptedException {
    database.run(
        "CREATE TABLE t AS SELECT i, 'row ' || i AS s FROM generate_series(1, %d) g(i)"
            .formatted(rows));
    List<Long> live = new ArrayList<>();
    long read = 0;
    long sum = 0;
    try (Statement statement = database.connection().createStatement();
        ResultSet result = statement.executeQuery("SELECT i, s || s FROM t")) {
      while (result.next()) {
        sum += result.getLong(1);
        if (read++ % (rows / PAUSES) == 0) {
          Thread.sleep(100);
          live.add(liveBytes());
        }
      }
    }
    long first = live.get(0);
    System.out.println("streamed all: " + (read == rows && sum == rows * (rows + 1) / 2));
    System.out.println(
        "constant: " + live.stream().allMatch(bytes -> bytes - first < MOST_GROWTH_BYTES));
    System.err.println("Live heap in MB: " + live.stream().map(bytes -> bytes >> 20).toList());
  }

  /** Each query has a connection of its own, and needs more than the heap. */
  private static List<String> atOnce(String url) throws Exception {
    String rows = "(SELECT i, " + TEXT + " AS s" + SERIES + ")";
    List<Callable<String>> queries = new ArrayList<>();
    for (String sql :
        List.of(
            "SELECT count(*) FROM (SELECT s FROM %s GROUP BY s)",
            "SELECT count(*) FROM %1$s a JOIN %1$s b USING (s)",
            "SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY s) AS n FROM %s)")) {
      queries.add(
          () -> {
            try (Database own = Database.open(url)) {
              return outcome(own, sql.formatted(rows));
            }
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<String> outcomes = new ArrayList<>();
      for (Future<String> outcome : threads.invokeAll(queries)) {
        outcomes.add(outcome.get());
      }
      return outcomes;
    } finally {
      threads.shutdown();
    }
  }

  private static String outcome(Database database, String sql) {
    try {
      return String.join(", ", database.rows(sql));
    } catch (SQLException e) {
      System.err.println(e.getMessage());
      return e.getSQLState();
    }
  }

  private static long liveBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}

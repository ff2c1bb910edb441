package dev.anabranch.sqllogic.benchmark;

import static dev.anabranch.sqllogic.benchmark.Turns.compare;
import static dev.anabranch.sqllogic.benchmark.Turns.time;

import dev.anabranch.sqllogic.benchmark.Turns.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Compares a warehouse of many commits, tables and branches with one of a tenth as many. */
@Command(name = "growth-benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class GrowthBenchmark implements Callable<Integer> {
  private static final int RUNS = 100;

  @Option(
      names = "--commits",
      description =
          "One-row inserts in the large warehouse; it has a tenth as many tables and branches")
  private int commits = 100_000;

  @Option(names = "--folder", description = "Where the warehouses are kept between runs")
  private Path folder = Path.of("target/benchmark");

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new GrowthBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path small = grow(commits / 10);
    Path large = grow(commits);
    Turns.printHeading();
    compare("Open, and read a table", RUNS, opening(small), opening(large));
    try (Connection one = connect(small);
        Connection other = connect(large)) {
      compare("Read a table on a branch", RUNS, reading(one), reading(other));
      Map<String, Long> before = bytesByKind(large);
      compare("Commit one row", RUNS, committing(one), committing(other));
      System.out.println("Bytes stored for each of those commits, in the large warehouse:");
      bytesByKind(large)
          .forEach(
              (kind, bytes) ->
                  System.out.printf(
                      Locale.ROOT,
                      "%,9d  %s%n",
                      (bytes - before.getOrDefault(kind, 0L)) / (2 * RUNS),
                      kind));
    }
    return 0;
  }

  private static Connection connect(Path root) throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + root);
  }

  /** Every table gets ten commits, so that the two warehouses differ in nothing but their size. */
  private Path grow(int size) throws IOException, SQLException {
    Path root = folder.resolve("growth-" + size);
    if (!Files.exists(root)) {
      Path unfinished = Files.createTempDirectory(Files.createDirectories(folder), "growth");
      int tables = size / 10;
      try (Connection connection = connect(unfinished)) {
        connection.setAutoCommit(false);
        for (int table = 0; table < tables; table++) {
          time(connection, "CREATE TABLE t" + table + " (n INT)");
        }
        connection.setAutoCommit(true);
        for (int commit = 0; commit < size; commit++) {
          time(connection, "INSERT INTO t" + commit % tables + " VALUES (1)");
        }
        for (int branch = 0; branch < tables; branch++) {
          time(connection, "CREATE BRANCH b" + branch);
        }
      }
      Files.move(unfinished, root);
    }
    return root;
  }

  /** The last connection to close takes the caches with it, so each run starts cold. */
  private static Trial opening(Path root) {
    return run -> {
      long start = System.nanoTime();
      try (Connection connection = connect(root)) {
        read(connection, run);
        return (System.nanoTime() - start) / 1e6;
      }
    };
  }

  private static Trial reading(Connection connection) {
    return run -> read(connection, run);
  }

  private static double read(Connection connection, int number) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      Answer answer =
          Answer.of(statement, "SELECT sum(n) FROM t%d AT BRANCH b%<d".formatted(number));
      if (!answer.rows().toString().equals("[[10]]")) {
        throw new IllegalStateException("t" + number + " holds " + answer.rows());
      }
      return answer.millis();
    }
  }

  private static Trial committing(Connection connection) {
    return run -> time(connection, "INSERT INTO t" + run + " VALUES (1)");
  }

  private static Map<String, Long> bytesByKind(Path root) throws IOException {
    Map<String, Long> bytes = new TreeMap<>();
    for (String kind : List.of("log", "tables")) {
      try (Stream<Path> files = Files.walk(root.resolve(kind))) {
        bytes.put(
            kind,
            files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum());
      }
    }
    return bytes;
  }
}

package dev.anabranch.sqllogic.benchmark;

import static dev.anabranch.sqllogic.benchmark.ParquetFiles.literal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code COPY INTO}: of TPC-H's {@code lineitem} beside DuckDB, and over many files. */
@Command(
    name = "LoadBenchmark",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT)
public final class LoadBenchmark {
  private static final String SUMS =
      "SELECT count(*), sum(l_extendedprice), max(l_shipdate), sum(length(l_comment)) FROM ";

  private LoadBenchmark() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new LoadBenchmark()).execute(arguments));
  }

  @Command(
      name = "csv",
      description = "lineitem from CSV: into a table, and into Parquet by DuckDB.")
  int csv(
      @Option(names = "--scale", defaultValue = "1") double scale,
      @Option(names = "--runs", defaultValue = "3") int runs)
      throws IOException, SQLException {
    GeneratedTable.Rows table =
        TpchTables.at(scale).stream()
            .filter(each -> each.name().equals("lineitem"))
            .findAny()
            .orElseThrow();
    Path folder = Files.createTempDirectory("anabranch-load");
    try (Connection lake = DriverManager.getConnection("jdbc:anabranch:" + folder.resolve("lake"));
        Connection peer =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement ours = lake.createStatement();
        Statement duckdb = peer.createStatement()) {
      Path csv = folder.resolve("lineitem.csv");
      Path parquet = folder.resolve("lineitem.parquet");
      duckdb.execute(
          "COPY (FROM %s) TO %s"
              .formatted(literal(ParquetFiles.generate(table, folder, duckdb)), literal(csv)));
      System.out.printf(Locale.ROOT, "%,d bytes of CSV%n", Files.size(csv));
      List<String> columns = new ArrayList<>();
      List<String> types = new ArrayList<>();
      table
          .types()
          .forEach(
              (name, type) -> {
                columns.add(name + " " + type);
                types.add(literal(type));
              });
      double[] best = {Double.MAX_VALUE, Double.MAX_VALUE};
      for (int run = 0; run < runs; run++) {
        ours.execute("CREATE OR REPLACE TABLE lineitem (" + String.join(", ", columns) + ")");
        best[0] =
            Math.min(best[0], time("Anabranch", ours, "COPY INTO lineitem FROM " + literal(csv)));
        best[1] =
            Math.min(
                best[1],
                time(
                    "DuckDB",
                    duckdb,
                    "COPY (FROM read_csv(%s, types = %s)) TO %s (COMPRESSION zstd)"
                        .formatted(literal(csv), types, literal(parquet))));
      }
      String answer = row(ours, SUMS + "lineitem");
      boolean same = answer.equals(row(duckdb, SUMS + literal(parquet)));
      System.out.printf(
          Locale.ROOT,
          "Best: %.2f s against %.2f s, %.2fx. Sums %s: %s%n",
          best[0],
          best[1],
          best[0] / best[1],
          same ? "same" : "DIFFER",
          answer);
      return same ? 0 : 1;
    } finally {
      delete(folder);
    }
  }

  @Command(name = "files", description = "Many small files, and then a rerun that must read none.")
  int files(@Option(names = "--count", defaultValue = "100000") int count)
      throws IOException, SQLException {
    Path folder = Files.createTempDirectory("anabranch-load");
    try {
      String url = "jdbc:anabranch:" + folder.resolve("lake");
      Path inbox = Files.createDirectory(folder.resolve("inbox"));
      for (int i = 0; i < count; i++) {
        Files.writeString(inbox.resolve(i + ".csv"), "id\n" + i + "\n");
      }
      String copy = "COPY INTO t FROM " + literal(inbox + "/");
      try (Connection lake = DriverManager.getConnection(url);
          Statement sql = lake.createStatement()) {
        sql.execute("CREATE TABLE t (id INT)");
        time("First load", sql, copy);
      }
      // With its size and time kept, a spoilt file fails the rerun only if it is read.
      for (int i = 0; i < count; i++) {
        Path file = inbox.resolve(i + ".csv");
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(
            Files.writeString(file, "?".repeat((int) Files.size(file))), time);
      }
      try (Connection lake = DriverManager.getConnection(url);
          Statement sql = lake.createStatement()) {
        time("Rerun", sql, copy);
        Files.writeString(inbox.resolve("new.csv"), "id\n-1\n");
        time("One more file", sql, copy);
        String rows = row(sql, "SELECT count(*) FROM t");
        System.out.println(rows + " rows, and no file was read twice");
        return rows.equals(String.valueOf(count + 1)) ? 0 : 1;
      }
    } finally {
      delete(folder);
    }
  }

  private static double time(String label, Statement statement, String sql) throws SQLException {
    Duration cpuBefore = cpu();
    long start = System.nanoTime();
    statement.execute(sql);
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "%-14s %7.2f s, CPU %7.2f s%n",
        label,
        seconds,
        cpu().minus(cpuBefore).toMillis() / 1e3);
    return seconds;
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  private static String row(Statement statement, String sql) throws SQLException {
    try (ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      StringJoiner values = new StringJoiner(", ");
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        values.add(rows.getString(i));
      }
      return values.toString();
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }
}

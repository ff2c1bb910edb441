package dev.anabranch.sqllogic.benchmark;

import dev.anabranch.jdbc.arrow.ArrowResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times plain scans of TPC-H's {@code lineitem} into an {@code ArrowReader}, in turns with DuckDB.
 * DuckDB's export needs {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
@Command(name = "arrow", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class ArrowBenchmark implements Callable<Integer> {
  /** One of DuckDB's row groups, as ours are one of ours. */
  private static final int DUCKDB_BATCH_ROWS = 122_880;

  private static final int SAMPLE_STEP = 1024;

  private static final List<String> SCANS =
      List.of(
          "*",
          "l_orderkey, l_quantity, l_extendedprice, l_shipdate",
          "l_orderkey, l_shipmode, l_comment");

  @Option(
      names = "--folder",
      description = "Where generated files and the warehouse are kept between runs")
  private Path folder = Path.of("target/benchmark");

  @Option(
      names = "--runs",
      description = "Warm runs of each scan, after the cold one; the median counts")
  private int runs = 5;

  @Option(names = "-p", description = "A connection property, such as cache_size=0")
  private Map<String, String> properties = new HashMap<>();

  @Option(names = "--native", description = "DuckDB reads its own tables, not our Parquet files")
  private boolean nativeTables;

  private interface Export {
    ArrowReader of(ResultSet rows) throws SQLException;
  }

  private record Run(double millis, long rows, long sumOfKeys) {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ArrowBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path data = folder.resolve("tpch-1");
    Properties settings = new Properties();
    settings.putAll(properties);
    try (Contest contest = Contest.open(Suite.TPCH, 1, data, data.resolve("lake"), settings);
        BufferAllocator allocator = new RootAllocator()) {
      if (nativeTables) {
        contest.useNativeTables(Suite.TPCH.tables(1), data.resolve("native.duckdb"));
      }
      System.out.printf(
          "%-52s %8s %8s %8s %8s %8s %6s %6s%n",
          "ms", "cold", "DuckDB", "copied", "shared", "DuckDB", "ratio", "shared");
      for (String columns : SCANS) {
        race(contest, columns, allocator);
      }
    }
    return 0;
  }

  private void race(Contest contest, String columns, BufferAllocator allocator)
      throws IOException, SQLException {
    String query = "SELECT " + columns + " FROM lineitem";
    List<Run> copied = new ArrayList<>();
    List<Run> shared = new ArrayList<>();
    List<Run> theirs = new ArrayList<>();
    for (int run = 0; run <= runs; run++) {
      copied.add(time(contest.anabranch(), query, rows -> rows.unwrap(ArrowReader.class)));
      shared.add(
          time(contest.anabranch(), query, rows -> rows.unwrap(ArrowResult.class).sharedReader()));
      theirs.add(
          time(
              contest.duckdb(),
              query,
              rows ->
                  (ArrowReader)
                      rows.unwrap(DuckDBResultSet.class)
                          .arrowExportStream(allocator, DUCKDB_BATCH_ROWS)));
      for (Run ours : List.of(copied.get(run), shared.get(run))) {
        if (ours.rows() != theirs.get(run).rows()
            || ours.sumOfKeys() != theirs.get(run).sumOfKeys()) {
          throw new IllegalStateException(
              "The answers differ: " + ours + " and " + theirs.get(run));
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%-52s %8.0f %8.0f %8.0f %8.0f %8.0f %6.2f %6.2f%n",
        columns,
        copied.get(0).millis(),
        theirs.get(0).millis(),
        warm(copied),
        warm(shared),
        warm(theirs),
        warm(copied) / warm(theirs),
        warm(shared) / warm(theirs));
  }

  private static Run time(Connection connection, String query, Export export)
      throws IOException, SQLException {
    long nanos = -System.nanoTime();
    long rows = 0;
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ArrowReader reader = export.of(statement.executeQuery(query))) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        BigIntVector keys = (BigIntVector) root.getVector(0);
        // A sample of the rows, since reading them all would take longer than the export.
        for (long row = -rows & (SAMPLE_STEP - 1); row < root.getRowCount(); row += SAMPLE_STEP) {
          sum += keys.get((int) row);
        }
        rows += root.getRowCount();
      }
    }
    return new Run((nanos + System.nanoTime()) / 1e6, rows, sum);
  }

  private static double warm(List<Run> all) {
    double[] times =
        all.stream().skip(all.size() > 1 ? 1 : 0).mapToDouble(Run::millis).sorted().toArray();
    return times[times.length / 2];
  }
}

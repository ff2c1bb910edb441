package dev.anabranch.sqllogic.benchmark;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times queries in turns with DuckDB, and checks each answer against DuckDB's. */
@Command(name = "benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
  @Parameters(index = "0", description = "tpch, tpcds, h2o or weblog")
  private Suite suite = Suite.TPCH;

  @Parameters(index = "1..*", description = "Queries, such as 1 6 14a; all if none is given")
  private List<String> queries = new ArrayList<>();

  @Option(names = "--scale", description = "The scale factor")
  private BigDecimal scale = BigDecimal.ONE;

  @Option(
      names = "--folder",
      description = "Where generated files and the warehouse are kept between runs")
  private Path folder = Path.of("target/benchmark");

  @Option(names = "--warehouse", description = "Another folder for the warehouse")
  private @Nullable Path warehouse;

  @Option(
      names = "--runs",
      description = "Warm runs of each query, after the cold one; the median counts")
  private int runs = 5;

  @Option(names = "--timeout", description = "Seconds that one of our runs may take")
  private int timeout = 120;

  @Option(names = "-p", description = "A connection property, such as cache_size=0")
  private Map<String, String> properties = new HashMap<>();

  @Option(names = "--explain", description = "Also print EXPLAIN ANALYZE")
  private boolean explain;

  @Option(names = "--native", description = "DuckDB reads its own tables, not our Parquet files")
  private boolean nativeTables;

  private record Times(String query, double cold, double theirCold, double warm, double theirWarm) {
    double ratio() {
      return warm / theirWarm;
    }
  }

  private final List<Times> times = new ArrayList<>();
  private final SerialShare serial = new SerialShare();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path data = folder.resolve(suite.folder() + "-" + scale.stripTrailingZeros().toPlainString());
    Properties settings = new Properties();
    settings.putAll(properties);
    List<String> failed = new ArrayList<>();
    long start = System.nanoTime();
    try (Contest contest =
        Contest.open(
            suite,
            scale.doubleValue(),
            data,
            requireNonNullElse(warehouse, data.resolve("lake")),
            settings)) {
      if (nativeTables) {
        contest.useNativeTables(suite.tables(scale.doubleValue()), data.resolve("native.duckdb"));
      }
      System.out.printf(
          Locale.ROOT,
          "%s at scale %s %s, ready in %.1f s. Times are in ms.%n",
          suite,
          scale,
          properties,
          (System.nanoTime() - start) / 1e9);
      System.out.printf(
          "%-5s %9s %9s %9s %9s %7s %7s  %s%n",
          "query", "cold", "DuckDB", "warm", "DuckDB", "ratio", "rows", "answer");
      for (String name : queries.isEmpty() ? suite.queryNames() : queries) {
        if (!race(contest, name)) {
          failed.add(name);
        }
      }
    }
    summarize();
    System.out.println("Failed: " + (failed.isEmpty() ? "none" : String.join(" ", failed)));
    return failed.isEmpty() ? 0 : 1;
  }

  private void summarize() {
    System.out.printf(
        Locale.ROOT,
        "%-5s %9.1f %9.1f %9.1f %9.1f%nGeometric mean of %d ratios: %.2f. Ratio of totals: %.2f. Serial share: %.0f%%. Highest: %s%n",
        "all",
        sum(Times::cold),
        sum(Times::theirCold),
        sum(Times::warm),
        sum(Times::theirWarm),
        times.size(),
        Math.exp(sum(each -> Math.log(each.ratio())) / times.size()),
        sum(Times::warm) / sum(Times::theirWarm),
        serial.percent(),
        times.stream()
            .sorted(comparingDouble(Times::ratio).reversed())
            .limit(5)
            .map(each -> String.format(Locale.ROOT, "Q%s %.2f", each.query(), each.ratio()))
            .collect(joining(", ")));
  }

  private double sum(ToDoubleFunction<Times> figure) {
    return times.stream().mapToDouble(figure).sum();
  }

  /** Prints the query's line, and says whether its answer was right. */
  private boolean race(Contest contest, String name) {
    String query = suite.query(name);
    try (Statement ours = contest.anabranch().createStatement();
        Statement theirs = contest.duckdb().createStatement()) {
      ours.setQueryTimeout(timeout);
      List<Answer> our = new ArrayList<>();
      List<Answer> their = new ArrayList<>();
      for (int run = 0; run <= runs; run++) {
        our.add(Answer.of(ours, query));
        their.add(Answer.of(theirs, query));
      }
      Optional<String> difference = contest.difference(query, our.get(0), their.get(0));
      if (difference.isEmpty() && runs > 0) {
        difference = contest.difference(query, our.get(runs), their.get(runs));
      }
      Times measured =
          new Times(name, our.get(0).millis(), their.get(0).millis(), warm(our), warm(their));
      times.add(measured);
      serial.sample(ours, query);
      System.out.printf(
          Locale.ROOT,
          "%-5s %9.1f %9.1f %9.1f %9.1f %7.2f %7d  %s%n",
          name,
          measured.cold(),
          measured.theirCold(),
          measured.warm(),
          measured.theirWarm(),
          measured.ratio(),
          our.get(0).rows().size(),
          difference.map(text -> "WRONG: " + text).orElse("same"));
      if (explain) {
        Answer.of(ours, "EXPLAIN ANALYZE " + query)
            .rows()
            .forEach(row -> System.out.println(row.get(0)));
      }
      return difference.isEmpty();
    } catch (SQLException e) {
      System.out.printf("%-5s FAILED %s: %s%n", name, e.getSQLState(), e.getMessage());
      if (explain) {
        e.printStackTrace(System.out);
      }
      return false;
    }
  }

  private static double warm(List<Answer> answers) {
    double[] times =
        answers.stream()
            .skip(answers.size() > 1 ? 1 : 0)
            .mapToDouble(Answer::millis)
            .sorted()
            .toArray();
    return times[times.length / 2];
  }
}

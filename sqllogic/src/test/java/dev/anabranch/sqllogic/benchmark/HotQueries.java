package dev.anabranch.sqllogic.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The program of {@link OptimizingJitTest}: runs TPC-H and queries over extreme values against
 * DuckDB, and then asks the JVM what it compiled.
 */
final class HotQueries {
  private static final Path FOLDER = Path.of("src/test/resources/jit");
  private static final double SCALE = 0.02;

  /** C2 must have compiled code in each of these. */
  private static final List<String> HOT_PACKAGES =
      List.of(
          "engine.aggregate",
          "engine.expression",
          "engine.function.aggregate",
          "engine.function.operator",
          "engine.hash",
          "engine.join",
          "engine.sort",
          "engine.window",
          "storage.cache",
          "storage.parquet.decode",
          "storage.parquet.write");

  private final List<String> differences = new ArrayList<>();

  private HotQueries() {}

  public static void main(String[] arguments) throws Exception {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    assertThat(jvm.getVMOption("UseSuperWord").getValue()).as("C2 vectorizes").isEqualTo("true");

    Path folder = Path.of(arguments[0]);
    HotQueries queries = new HotQueries();
    Properties settings = new Properties();
    settings.setProperty("threads", "2");
    try (Contest contest =
        Contest.open(Suite.TPCH, SCALE, folder, folder.resolve("lake"), settings)) {
      queries.compareExtremes(contest, folder.resolve("extremes.parquet"));
      for (String name : Suite.TPCH.queryNames()) {
        String query = Suite.TPCH.query(name);
        queries.compare(contest, query, List.of(query, query));
      }
    }
    assertThat(queries.differences).isEmpty();
    assertThat(HOT_PACKAGES).as("packages that C2 compiled").isSubsetOf(compiledByC2());
  }

  /** Each query reads DuckDB's file, and then our own copy of it, decoded and from the cache. */
  private void compareExtremes(Contest contest, Path file) throws IOException, SQLException {
    String theirFile = "read_parquet(" + ParquetFiles.literal(file) + ")";
    try (Statement ours = contest.anabranch().createStatement();
        Statement theirs = contest.duckdb().createStatement()) {
      theirs.execute(Files.readString(FOLDER.resolve("extremes.sql")));
      // Version 2 has the delta and byte stream split encodings, which we read and never write.
      theirs.execute("COPY extremes TO " + ParquetFiles.literal(file) + " (PARQUET_VERSION v2)");
      ours.execute("CREATE TABLE extremes AS SELECT * FROM " + theirFile);
    }
    for (String text : Files.readString(FOLDER.resolve("queries.sql")).strip().split(";")) {
      String query = text.strip();
      compare(contest, query, List.of(query.replace("extremes", theirFile), query, query));
    }
  }

  private void compare(Contest contest, String theirQuery, List<String> ourQueries)
      throws SQLException {
    try (Statement ours = contest.anabranch().createStatement();
        Statement theirs = contest.duckdb().createStatement()) {
      Answer expected = Answer.of(theirs, theirQuery);
      for (String query : ourQueries) {
        Answer.of(ours, query)
            .differenceFrom(expected)
            .ifPresent(difference -> differences.add("\n" + query + "\n" + difference));
      }
    }
  }

  /** A line of the code list starts with a compilation's number, its tier, its state and method. */
  private static List<String> compiledByC2() throws JMException {
    Object codeList =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "compilerCodelist",
                null,
                null);
    return Pattern.compile("(?m)^\\d+ 4 \\d+ dev\\.anabranch\\.([a-z0-9.]+)\\.[A-Z]")
        .matcher(codeList.toString())
        .results()
        .map(method -> method.group(1))
        .distinct()
        .toList();
  }
}

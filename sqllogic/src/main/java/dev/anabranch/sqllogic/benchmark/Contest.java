package dev.anabranch.sqllogic.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;

/** Both engines, open on the very same Parquet files: those of our tables. */
record Contest(Connection anabranch, Connection duckdb) implements AutoCloseable {
  /** Generates the files and loads the tables, unless an earlier run has. */
  static Contest open(Suite suite, double scale, Path folder, Path warehouse, Properties properties)
      throws IOException, SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    Contest contest =
        new Contest(
            DriverManager.getConnection("jdbc:anabranch:" + warehouse, properties),
            DriverManager.getConnection("jdbc:duckdb:", settings));
    try (Statement ours = contest.anabranch.createStatement();
        Statement theirs = contest.duckdb.createStatement()) {
      theirs.execute("SET integer_division = true");
      theirs.execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
      if (properties.containsKey("threads")) {
        theirs.execute("SET threads = " + Integer.parseInt(properties.getProperty("threads")));
      }
      for (GeneratedTable table : suite.tables(scale)) {
        Path file = ParquetFiles.generate(table, folder, theirs);
        ours.execute(
            "CREATE TABLE IF NOT EXISTS %s AS SELECT * FROM read_parquet(%s)"
                .formatted(table.name(), ParquetFiles.literal(file)));
        theirs.execute(
            "CREATE VIEW %s AS SELECT * FROM read_parquet([%s])"
                .formatted(table.name(), dataFiles(table, ours)));
      }
    }
    return contest;
  }

  /** Has DuckDB read copies of the tables in its own format, which it keeps in {@code file}. */
  void useNativeTables(List<GeneratedTable> tables, Path file) throws SQLException {
    try (Statement theirs = duckdb.createStatement()) {
      theirs.execute("ATTACH " + ParquetFiles.literal(file) + " AS native");
      for (GeneratedTable table : tables) {
        theirs.execute(
            "CREATE TABLE IF NOT EXISTS native.%1$s AS FROM %1$s".formatted(table.name()));
      }
      theirs.execute("CHECKPOINT native");
      theirs.execute("USE native");
    }
  }

  private static String dataFiles(GeneratedTable table, Statement ours) throws SQLException {
    return Answer.of(ours, "SELECT file_path FROM TABLE(table_files('" + table.name() + "'))")
        .rows()
        .stream()
        .map(
            row -> ParquetFiles.literal(String.valueOf(row.get(0)).replaceFirst("^file:(//)?", "")))
        .collect(joining(", "));
  }

  /**
   * How the answers differ. Rows that tie may come in any order, so a difference is tried again
   * without ties.
   */
  Optional<String> difference(String query, Answer ours, Answer theirs) throws SQLException {
    if (ours.differenceFrom(theirs).isEmpty()) {
      return Optional.empty();
    }
    String untied = withoutTies(query, theirs.columns());
    try (Statement our = anabranch.createStatement();
        Statement their = duckdb.createStatement()) {
      Optional<String> difference = Answer.of(our, untied).differenceFrom(Answer.of(their, untied));
      return difference.isEmpty() && ours.rows().size() != theirs.rows().size()
          ? ours.differenceFrom(theirs)
          : difference;
    }
  }

  private static String withoutTies(String query, int columns) {
    String body = query.replaceFirst("(?i)\\s+limit\\s+\\d+$", "");
    String tail =
        body.substring(Math.max(0, body.toLowerCase(Locale.ROOT).lastIndexOf("order by")));
    boolean ordered =
        tail.toLowerCase(Locale.ROOT).startsWith("order by")
            && tail.replace("(", "").length() == tail.replace(")", "").length();
    String all =
        IntStream.rangeClosed(1, columns).mapToObj(Integer::toString).collect(joining(", "));
    return body + (ordered ? "\n, " : "\nORDER BY ") + all + query.substring(body.length());
  }

  @Override
  public void close() throws SQLException {
    try (anabranch) {
      duckdb.close();
    }
  }
}

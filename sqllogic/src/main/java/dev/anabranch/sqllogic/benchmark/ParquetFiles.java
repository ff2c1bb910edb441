package dev.anabranch.sqllogic.benchmark;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.stream.Stream;

/** Has DuckDB write generated rows as Parquet, so that our reader meets another writer's files. */
final class ParquetFiles {
  private ParquetFiles() {}

  /** The table's file, which is made only if it is missing. */
  static Path generate(GeneratedTable table, Path folder, Statement duckdb)
      throws IOException, SQLException {
    Path file = folder.toAbsolutePath().resolve(table.name() + ".parquet");
    if (Files.exists(file)) {
      return file;
    }
    Path unfinished = Files.createTempFile(Files.createDirectories(folder), table.name(), ".part");
    if (table instanceof GeneratedTable.Query query) {
      duckdb.execute(SqlScript.MACROS);
      duckdb.execute(
          "COPY (%s) TO %s (FORMAT parquet)".formatted(query.sql(), literal(unfinished)));
    } else {
      write((GeneratedTable.Rows) table, unfinished, duckdb);
    }
    return Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void write(GeneratedTable.Rows table, Path file, Statement duckdb)
      throws IOException, SQLException {
    Path text = Path.of(file + ".txt");
    try {
      Stream<String> lines =
          table
              .rows()
              .get()
              .map(
                  row ->
                      row.stream()
                          .map(value -> requireNonNullElse(value, ""))
                          .collect(joining("|")));
      try (BufferedWriter writer = Files.newBufferedWriter(text)) {
        for (Iterator<String> line = lines.iterator(); line.hasNext(); ) {
          writer.append(line.next()).append('\n');
        }
      }
      String columns =
          table.types().entrySet().stream()
              .map(column -> literal(column.getKey()) + ": " + literal(column.getValue()))
              .collect(joining(", "));
      duckdb.execute(
          "COPY (FROM read_csv(%s, delim = '|', quote = '', header = false, auto_detect = false, columns = {%s})) TO %s (FORMAT parquet)"
              .formatted(literal(text), columns, literal(file)));
    } finally {
      Files.delete(text);
    }
  }

  static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}

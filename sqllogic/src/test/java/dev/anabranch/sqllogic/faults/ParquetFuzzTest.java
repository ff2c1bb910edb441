package dev.anabranch.sqllogic.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever its bytes, a Parquet file gives rows or a clear error. DuckDB writes the first inputs,
 * because its pages have no checksum that would keep the changes from the decoders.
 */
@Tag("servers")
public class ParquetFuzzTest {
  private static final List<String> COLUMNS =
      List.of(
          "x::INT AS a, nullif(x % 3, 0) AS b",
          "'v' || x % 4 AS a, repeat('é', x) AS b",
          "x / 7 AS a, x::FLOAT AS b, x % 2 = 0 AS c",
          "(x / 7)::DECIMAL(30, 3) AS a, DATE '2024-01-01' + x::INT AS b, to_timestamp(x) AS c",
          "[x, NULL] AS a, {'p': x, 'q': ['t']} AS b, MAP {'k': x} AS c");
  private static final List<String> OPTIONS =
      List.of(
          "PARQUET_VERSION v1, COMPRESSION uncompressed",
          "PARQUET_VERSION v2, COMPRESSION uncompressed",
          "PARQUET_VERSION v2, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1",
          "COMPRESSION snappy",
          "COMPRESSION zstd",
          "COMPRESSION lz4",
          "COMPRESSION gzip");

  private static Path input;
  private static Client client;

  @Test
  void decodersSurviveAnyBytes(@TempDir Path corpus) throws Exception {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      int number = 0;
      for (String columns : COLUMNS) {
        for (String options : OPTIONS) {
          statement.execute(
              "COPY (SELECT %s FROM range(20) r (x)) TO '%s' (FORMAT parquet, %s)"
                  .formatted(columns, corpus.resolve("" + number++), options));
        }
      }
    }
    Fuzzer.run(ParquetFuzzTest.class, corpus, 3000);
  }

  public static void fuzzerInitialize() throws IOException, SQLException {
    input = Files.createTempFile("fuzz", ".parquet");
    input.toFile().deleteOnExit();
    client = new Client("mem:", Map.of("threads", "1", "memory_limit", "256MB"));
  }

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException, SQLException {
    Files.write(input, bytes);
    try (Statement statement = client.connection().createStatement()) {
      // A few bytes can rightly hold billions of nulls.
      statement.setMaxRows(10_000);
      ResultSet rows = statement.executeQuery("SELECT * FROM read_parquet('" + input + "')");
      while (rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          rows.getString(column);
        }
      }
    } catch (SQLException e) {
      if (!e.getSQLState().matches("(58|0A|22|42|53|54)...")) {
        throw e;
      }
    }
  }
}

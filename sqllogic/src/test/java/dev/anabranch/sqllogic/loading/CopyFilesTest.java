package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.hdfs.HdfsServer;
import dev.anabranch.storage.s3.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyFilesTest {
  private static final String COLUMNS =
      "(id BIGINT, note VARCHAR, price DECIMAL(20,4), ratio DOUBLE, day DATE, seen TIMESTAMP, stamp TIMESTAMP WITH TIME ZONE,"
          + " ok BOOLEAN, raw VARBINARY, tags ARRAY<VARCHAR>)";
  private static final String ROWS =
      """
      SELECT i, CASE i % 7 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN ' "q",' || chr(10) || i WHEN 3 THEN '김😀' || chr(13) || chr(10)
          ELSE repeat('x', i % 50) END,
        (i - 3000) * 1234567.8901, i / 7e0, DATE '1999-12-01' + CAST(i AS INT), TIMESTAMP '2024-01-01 00:00:00' + i * INTERVAL '1.5' SECOND,
        TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00+09', i % 2 = 0, X'00ff', ARRAY['a"b', NULL]
      FROM generate_series(1, 6000) AS s (i)""";

  @TempDir Path folder;

  private static void assertRoundTrip(Database lake, String location) throws SQLException {
    lake.run("CREATE TABLE a " + COLUMNS, "CREATE TABLE b " + COLUMNS, "INSERT INTO a " + ROWS);
    assertThat(lake.count("COPY INTO '" + location + "' FROM (SELECT * FROM a)")).isEqualTo(6000);
    String copy = "COPY INTO b FROM '" + location + "'";
    assertThat(lake.count(copy)).isEqualTo(6000);
    assertThat(lake.count(copy)).isZero();
    assertThat(lake.rows("SELECT * FROM a EXCEPT ALL SELECT * FROM b LIMIT 3")).isEmpty();
  }

  /** The text files are several chunks long, with line ends inside quotes. */
  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "csv.gz", "json", "jsonl.gz", "parquet"})
  void anExportLoadsBackUnchanged(String extension) throws SQLException {
    try (Database lake = Database.open(Database.newWarehouse() + "&threads=3", Map.of())) {
      assertRoundTrip(lake, folder.resolve("rows." + extension).toString());
    }
  }

  @Test
  @Tag("servers")
  void filesMayBeOnS3OrHdfs() throws Exception {
    try (S3Server s3 = new S3Server();
        Database lake = Database.open(Database.newWarehouse(), s3.properties())) {
      assertRoundTrip(lake, s3.newLocation() + "/in/");
      lake.run("DROP TABLE a, b");
      assertRoundTrip(lake, s3.newLocation() + "/rows.csv");
    }
    try (HdfsServer hdfs = new HdfsServer(folder);
        Database lake = Database.open(Database.newWarehouse(), Map.of())) {
      assertRoundTrip(lake, hdfs.newLocation() + "/rows.jsonl");
    }
  }

  @Test
  void aRerunReadsNoFileAndAChangedOneIsAnError() throws Exception {
    try (Database lake = Database.open(Database.newWarehouse(), Map.of())) {
      for (int i = 100; i < 200; i++) {
        Files.writeString(folder.resolve(i + ".csv"), "id\n" + i + "\n");
      }
      String copy = "COPY INTO t FROM '" + folder + "/'";
      lake.run("CREATE TABLE t (id INT)", copy);

      // Only reading a file could show that its bytes are others now.
      Path file = folder.resolve("100.csv");
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, "id\n999\n"), time);
      Files.setLastModifiedTime(folder.resolve("101.csv"), FileTime.fromMillis(0));
      assertThat(lake.rows(copy)).hasSize(100).allMatch(row -> row.contains("SKIPPED"));

      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      lake.refuses(copy, "22", "100.csv has changed", "FORCE");
      assertThat(lake.count(copy + " FILES = ('100.csv') FORCE = TRUE")).isOne();
      assertThat(lake.value("SELECT count(*), max(id) FROM t")).isEqualTo("101 | 999");
    }
  }

  @Test
  void aBadRowFarIntoAFileHasItsLineAndCostsWhatOnErrorSays() throws Exception {
    StringBuilder text = new StringBuilder("id,note\n");
    for (int i = 1; i <= 20_000; i++) {
      text.append(i == 15_000 ? "x" : i).append(",\"two\nlines\"\n");
    }
    Files.writeString(folder.resolve("a.csv"), text);
    Files.writeString(folder.resolve("b.csv"), "id\n0\n");
    try (Database lake = Database.open(Database.newWarehouse() + "&memory_limit=32MB", Map.of())) {
      String copy = "COPY INTO t FROM '" + folder + "/*.csv'";
      lake.run("CREATE TABLE t (id INT, note VARCHAR DEFAULT 'none')");
      lake.refuses(copy, "22018", "a.csv, line 30000, column id: 'x'");
      assertThat(lake.value(copy + " VALIDATION_MODE = RETURN_ERRORS"))
          .contains("LOAD_FAILED | 20000 | 0 | 1");
      assertThat(lake.count(copy + " ON_ERROR = SKIP_FILE")).isOne();
      assertThat(lake.rows("SELECT * FROM t")).containsExactly("0 | none");
      assertThat(lake.count(copy + " ON_ERROR = CONTINUE")).isEqualTo(19_999);
    }
  }

  @Test
  void anExportCanBeMadeSafeForSpreadsheets() throws Exception {
    try (Database lake = Database.open(Database.newWarehouse(), Map.of())) {
      Path file = folder.resolve("sheet.csv");
      String export =
          "COPY INTO '"
              + file
              + "' FROM (SELECT '=1+1' AS \"@a\", -5 AS b) FILE_FORMAT = (SPREADSHEET_SAFE = TRUE)";
      lake.run(export);
      assertThat(Files.readString(file)).isEqualTo("\ufeff\"'@a\",\"b\"\n\"'=1+1\",\"-5\"\n");
      lake.refuses(export, "42710", "FORCE");
    }
  }
}

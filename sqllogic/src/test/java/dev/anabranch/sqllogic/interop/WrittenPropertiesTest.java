package dev.anabranch.sqllogic.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver's files are as the table's properties say, by Iceberg's own readers. */
class WrittenPropertiesTest extends BesideEngines {
  private DataFile written(String properties, String rows) throws SQLException, IOException {
    lake.run("CREATE TABLE t (v INT, a TEXT, b TEXT, c TEXT) TBLPROPERTIES (" + properties + ")");
    lake.run("INSERT INTO t " + rows);
    try (var tasks = table("main").newScan().includeColumnStats().planFiles()) {
      return tasks.iterator().next().file();
    }
  }

  private static FileMetaData footerOf(DataFile file) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(file.location()));
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    return Util.readFileMetaData(
        new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ZSTD", "SNAPPY", "GZIP", "LZ4_RAW", "UNCOMPRESSED"})
  void theCodec(String codec) throws Exception {
    DataFile file =
        written(
            "'write.parquet.compression-codec' = '%s', 'write.parquet.compression-level' = '9'"
                .formatted(codec),
            "(v) SELECT n FROM generate_series(1, 500) s (n)");
    assertThat(footerOf(file).getRow_groups().get(0).getColumns().get(0).getMeta_data().getCodec())
        .hasToString(codec);
    Table table = table("main");
    assertThat(EngineCalls.read(table, table.newScan())).hasSize(500).startsWith(1).endsWith(500);
    assertThat(lake.lines("SELECT sum(v) FROM t")).containsExactly("125250");
  }

  @Test
  void theSizeOfARowGroup() throws Exception {
    DataFile file =
        written(
            "'write.parquet.row-group-size-bytes' = '1000'",
            "(v) SELECT n FROM generate_series(1, 9000) s (n)");
    assertThat(footerOf(file).getRow_groups()).hasSizeGreaterThan(1);
  }

  @Test
  void theMetrics() throws Exception {
    DataFile file =
        written(
            """
            'write.metadata.metrics.default' = 'none', 'write.metadata.metrics.column.a' = 'counts',
            'write.metadata.metrics.column.b' = 'truncate(2)', 'write.metadata.metrics.column.c' = 'full'""",
            "VALUES (1, 'secret', 'abcd', repeat('x', 99))");
    assertThat(file.valueCounts()).containsOnlyKeys(2, 3, 4);
    assertThat(file.upperBounds())
        .isEqualTo(Map.of(3, UTF_8.encode("ac"), 4, UTF_8.encode("x".repeat(99))));
    assertThat(lake.lines("SELECT v FROM t WHERE v = 1 AND a = 'secret' AND b = 'abcd'"))
        .containsExactly("1");
  }

  @Test
  void anEngineIsRefusedWhatTheDriverCouldNotHonour() throws SQLException {
    lake.run("CREATE TABLE t (v INT)");
    Table table = table("main");
    String codec = "write.parquet.compression-codec";
    table.updateProperties().set("commit.retry.num-retries", "0").set(codec, "").commit();
    assertThat(table.properties()).containsEntry(codec, "zstd");
    assertThatThrownBy(
            () -> table.updateProperties().set("write.parquet.page-version", "v2").commit())
        .hasMessageContaining("is always 'v1'");
  }
}

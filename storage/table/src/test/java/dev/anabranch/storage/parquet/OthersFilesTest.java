package dev.anabranch.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.write.IcebergOracle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of apache/parquet-testing, in the folder that {@code -Dparquet.testing} names. */
class OthersFilesTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("parquet.testing", "target/parquet-testing"));

  /** parquet-java cannot read these, but they hold the same rows as a file that it can. */
  private static final Map<String, String> TWINS =
      Map.of(
          "hadoop_lz4_compressed.parquet", "lz4_raw_compressed.parquet",
          "non_hadoop_lz4_compressed.parquet", "lz4_raw_compressed.parquet");

  @BeforeEach
  void needsTheFiles() {
    assumeTrue(Files.isDirectory(FOLDER), "No copy of apache/parquet-testing at " + FOLDER);
  }

  @TestFactory
  List<DynamicTest> readsAsParquetJavaDoes() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".parquet"))
          .sorted()
          .map(name -> dynamicTest(name, () -> compare(name)))
          .toList();
    }
  }

  private static void compare(String name) throws IOException {
    RowSource source = Scans.parquet(FOLDER.resolve(name));
    List<List<Object>> rows = Scans.rows(source);
    assertThat(rows.stream().map(IcebergOracle::text).toList())
        .isEqualTo(ParquetJavaOracle.rows(FOLDER.resolve(TWINS.getOrDefault(name, name))));
    for (int field = 0; field < source.fields().size() && !rows.isEmpty(); field++) {
      assertStatisticsKeep(source, field, rows.get(rows.size() / 2).get(field));
    }
  }

  private static void assertStatisticsKeep(RowSource source, int field, Object value) {
    Pruning pruning =
        value == null
            ? new Pruning.IsNull(field)
            : new Pruning.Compare(field, Pruning.Operator.EQUAL, value);
    assertThat(Scans.rows(source, Scans.request(List.of(field), pruning, 1000)))
        .map(row -> IcebergOracle.text(row.get(0)))
        .contains(IcebergOracle.text(value));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"delta_binary_packed", "delta_byte_array", "delta_encoding_required_column"})
  void givesThePublishedAnswers(String name) throws IOException {
    List<String> lines = Files.readAllLines(FOLDER.resolve(name + "_expect.csv"));
    List<List<Object>> rows = Scans.rows(Scans.parquet(FOLDER.resolve(name + ".parquet")));
    assertThat(rows).hasSize(lines.size() - 1);
    IntStream.range(0, rows.size())
        .forEach(
            row ->
                assertThat(
                        rows.get(row).stream().map(value -> value == null ? "" : value.toString()))
                    .satisfies(
                        values ->
                            assertThat(String.join(",", values))
                                .isEqualTo(lines.get(row + 1).replace("\"", ""))));
  }
}

package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.write.IcebergOracle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The files of apache/parquet-testing, in the folder that {@code -Dparquet.testing} names. */
class OthersFilesTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("parquet.testing", "target/parquet-testing"));

  /** parquet-java cannot read these, but they hold the same rows as a file that it can. */
  private static final Map<String, String> TWINS =
      Map.of(
          "hadoop_lz4_compressed.parquet", "lz4_raw_compressed.parquet",
          "non_hadoop_lz4_compressed.parquet", "lz4_raw_compressed.parquet");

  /** Those that are damaged on purpose. */
  private static final Set<String> DAMAGED =
      Set.of(
          "datapage_v1-corrupt-checksum.parquet",
          "rle-dict-uncompressed-corrupt-checksum.parquet",
          "nation.dict-malformed.parquet");

  /** Its one column chunk holds over 2 GB of text. */
  private static final String HUGE = "large_string_map.brotli.parquet";

  @BeforeEach
  void needsTheFiles() {
    assumeTrue(Files.isDirectory(FOLDER), "No copy of apache/parquet-testing at " + FOLDER);
  }

  @TestFactory
  List<DynamicTest> readsAsParquetJavaDoes() throws IOException {
    return namesEndingIn(".parquet").stream()
        .filter(name -> !name.equals(HUGE))
        .map(name -> dynamicTest(name, () -> compare(name)))
        .toList();
  }

  private static void compare(String name) throws IOException {
    RowSource source = Scans.parquet(FOLDER.resolve(name));
    if (DAMAGED.contains(name)) {
      assertFails(SqlState.DAMAGED_FILE, name, () -> Scans.rows(source));
      return;
    }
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

  @TestFactory
  List<DynamicTest> givesThePublishedAnswers() throws IOException {
    return namesEndingIn("_expect.csv").stream()
        .map(name -> dynamicTest(name, () -> compareWithAnswers(name.replace("_expect.csv", ""))))
        .toList();
  }

  private static List<String> namesEndingIn(String end) throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      List<String> names =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(end))
              .sorted()
              .toList();
      assertThat(names).as("%s in %s", end, FOLDER).isNotEmpty();
      return names;
    }
  }

  private static void compareWithAnswers(String name) throws IOException {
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

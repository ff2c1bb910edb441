package dev.anabranch.storage.scan;

import static dev.anabranch.storage.scan.TestTable.numbers;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;

class TableSourceTest {
  private static final List<DataType> NUMBER = List.of(DataType.BIGINT);

  @Test
  void columnsAreFoundByIdNotByName() {
    try (TestTable test = new TestTable(List.of(DataType.INT, DataType.VARCHAR))) {
      assertThat(Scans.rows(test.source())).isEmpty();
      test.append(List.of(List.of(1, "old")));
      test.table.alter().dropColumn("c1");
      test.table.alter().renameColumn("c0", "c1");
      test.table.alter().addColumn(ColumnSpec.of("c0", DataType.VARCHAR));
      test.append(List.of(List.of(2, "new")));
      assertThat(Scans.rows(test.source(), Scans.request(List.of(1, 0), Pruning.KEEP_ALL, 9)))
          .containsExactly(Arrays.asList(null, 1), List.of("new", 2));
    }
  }

  @Test
  void deletedRowsAreLeftOutAndKeepTheirPositions() {
    try (TestTable test = new TestTable(NUMBER)) {
      DataFile file = test.append(numbers(10, 13), numbers(13, 15), numbers(15, 18)).get(0);
      test.delete(file, 0, 3, 4);
      test.delete(file, 4, 6);
      assertThat(Scans.rows(test.source()))
          .isEqualTo(
              IntStream.of(1, 2, 5, 7)
                  .mapToObj(i -> List.of(10L + i, file.location(), (long) i))
                  .toList());
      assertThat(
              Scans.rows(
                  test.source(),
                  Scans.request(List.of(0), Pruning.KEEP_ALL, 9),
                  row -> row % 2 == 1))
          .containsExactly(List.of(12L), List.of(17L));
    }
  }

  @Test
  void aCountOpensNoDataFile() {
    try (TestTable test = new TestTable(NUMBER)) {
      DataFile file = test.append(numbers(0, 50), numbers(50, 77)).get(0);
      test.delete(file, 5, 76);
      assertThat(Scans.rows(test.source(), Scans.request(List.of(), Pruning.KEEP_ALL, 9)))
          .hasSize(75);
      assertThat(test.opened(file.location())).isFalse();
    }
  }

  @Test
  void aMorselIsARowGroupOrSeveralTinyFiles() {
    try (TestTable test = new TestTable(NUMBER)) {
      IntStream.range(0, 4).forEach(i -> test.append(numbers(i, i + 1)));
      ScanRequest request = Scans.request(List.of(0), Pruning.KEEP_ALL, 9);
      assertThat(test.source().scan(request).morselCount()).isEqualTo(1);
      test.append(numbers(4, 6), numbers(6, 8), numbers(8, 9));
      assertThat(test.source().scan(request).morselCount()).isEqualTo(4);
      assertThat(Scans.rows(test.source(), request)).isEqualTo(numbers(0, 9));
    }
  }

  @Test
  void textKeepsItsDictionaryAndMemoryIsCounted() {
    try (TestTable test = new TestTable(List.of(DataType.VARCHAR))) {
      test.append(IntStream.range(0, 900).mapToObj(i -> List.<Object>of("kind " + i % 3)).toList());
      MemoryBudget memory = new MemoryBudget(1 << 20);
      ScanRequest request =
          new ScanRequest(
              List.of(0), Pruning.KEEP_ALL, 99, memory, new Cancellation(), new ScanCounters());
      try (Scan.Reader reader = test.source().scan(request).newReader()) {
        reader.open(0);
        Vector text = reader.read(0, Vectors.allRows(99), reader.advance());
        assertThat(text.encoding()).isEqualTo(Vector.Encoding.DICTIONARY);
        assertThat(memory.used()).isPositive();
      }
      assertThat(memory.used()).isZero();
    }
  }

  @Test
  void aChunkLargerThanTheMemoryLimitIsReadPageByPage() {
    List<List<Object>> rows = new Random(1).longs(130_000).mapToObj(List::<Object>of).toList();
    try (TestTable test = new TestTable(NUMBER)) {
      test.append(rows);
      MemoryBudget memory = new MemoryBudget(600_000);
      ScanRequest request =
          new ScanRequest(
              List.of(0), Pruning.KEEP_ALL, 1000, memory, new Cancellation(), new ScanCounters());
      assertThat(Scans.rows(test.source(), request)).isEqualTo(rows);
    }
  }

  @Test
  void batchesWithAndWithoutDeletedRowsAlternate() {
    try (TestTable test = new TestTable(NUMBER)) {
      DataFile file = test.append(numbers(0, 40), numbers(40, 100)).get(0);
      long[] deleted = {0, 7, 8, 9, 10, 11, 12, 38, 39, 63, 99};
      test.delete(file, deleted);
      for (int batchRows : new int[] {1, 3, 4, 10, 64}) {
        assertThat(
                Scans.rows(
                    test.source(), Scans.request(List.of(0, 2), Pruning.KEEP_ALL, batchRows)))
            .isEqualTo(
                LongStream.range(0, 100)
                    .filter(i -> Arrays.binarySearch(deleted, i) < 0)
                    .mapToObj(i -> List.of(i, i))
                    .toList());
      }
    }
  }

  @Test
  void estimatesTellKeysFromClustersAndCategories() {
    Random random = new Random(3);
    List<DataType> types =
        List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARCHAR, DataType.VARCHAR);
    try (TestTable test = new TestTable(types)) {
      test.append(
          IntStream.range(0, 40_000)
              .mapToObj(
                  i ->
                      Arrays.<Object>asList(
                          i * 3L,
                          i / 4 * 32L,
                          "v" + random.nextInt(9000),
                          i % 2 == 0 ? null : "k" + i % 7))
              .toList());
      TableSource source = test.source();
      assertThat(source.estimatedRows()).isEqualTo(40_000);
      assertThat(source.estimate(0)).isEqualTo(new FieldEstimate(40_000, 0, 0L, 119_997L));
      assertThat(source.estimate(1).distinct()).isCloseTo(10_000, withinPercentage(5));
      assertThat(source.estimate(2).distinct()).isCloseTo(8900, withinPercentage(10));
      assertThat(source.estimate(3)).isEqualTo(new FieldEstimate(7, 0.5, "k0", "k6"));
    }
  }

  @Test
  void missingAndDamagedFilesAreNamed() throws IOException {
    try (TestTable test = new TestTable(NUMBER)) {
      DataFile file = test.append(numbers(0, 9)).get(0);
      test.table.io().deleteFile(file.location());
      assertThat(test.source().estimate(0).max()).isEqualTo(8L);
      String name = file.location().substring(file.location().lastIndexOf('/'));
      assertFails(SqlState.MISSING_FILE, name, () -> Scans.rows(test.source()));
    }
    try (TestTable test = new TestTable(NUMBER)) {
      test.append(numbers(0, 9));
      var manifest = test.table.currentSnapshot().allManifests(test.table.io()).get(0);
      test.table.io().deleteFile(manifest.path());
      try (OutputStream out = test.table.io().newOutputFile(manifest.path()).create()) {
        out.write(new byte[(int) manifest.length()]);
      }
      assertFails(SqlState.DAMAGED_FILE, manifest.path(), () -> Scans.rows(test.source()));
    }
  }
}

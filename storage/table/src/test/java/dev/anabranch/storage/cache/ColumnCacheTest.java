package dev.anabranch.storage.cache;

import static dev.anabranch.storage.scan.TestTable.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.scan.TestTable;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Compare;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Vectors;
import dev.anabranch.storage.write.IcebergOracle;
import dev.anabranch.storage.write.RandomRows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnCacheTest {
  private static final List<DataType> NUMBER = List.of(DataType.BIGINT);
  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.INT,
          DataType.BIGINT,
          DataType.DATE,
          DataType.DOUBLE,
          DataType.decimal(38, 2),
          DataType.VARCHAR,
          DataType.UUID,
          DataType.list(DataType.VARCHAR),
          DataType.list(DataType.list(DataType.decimal(38, 2))),
          DataType.map(DataType.INT, DataType.VARCHAR),
          DataType.struct(
              List.of(
                  new Field("a", DataType.DOUBLE), new Field("b", DataType.list(DataType.INT)))));

  @ParameterizedTest
  @CsvSource({"4200, 9, 0.3", "4200, 1000000, 0.1", "4200, 1000000, 0", "4200, 5, 1", "50, 9, 0.3"})
  void aSecondScanReadsNoByteAndGivesTheSameRows(int count, int variety, double nullShare) {
    List<List<Object>> rows = new RandomRows(1, variety, nullShare).rows(TYPES, count);
    try (TestTable test = new TestTable(TYPES, 64 << 20)) {
      test.append(rows);
      for (int step : new int[] {7, 1, 2, 90}) {
        ScanRequest request =
            Scans.request(Scans.firstFields(TYPES.size()), Pruning.KEEP_ALL, 1000);
        assertThat(IcebergOracle.text(Scans.rows(test.source(), request, row -> row % step == 0)))
            .isEqualTo(
                IcebergOracle.text(
                    IntStream.range(0, count)
                        .filter(row -> row % step == 0)
                        .mapToObj(rows::get)
                        .toList()));
        assertThat(request.counters().read(Unit.BYTES) > 0).isEqualTo(step == 7);
      }
    }
  }

  @Test
  void sizeZeroKeepsNothing() {
    try (TestTable test = new TestTable(NUMBER, 0)) {
      test.append(numbers(0, 10));
      assertThat(bytesRead(test, Pruning.KEEP_ALL))
          .isPositive()
          .isEqualTo(bytesRead(test, Pruning.KEEP_ALL));
      assertThat(test.cachedBytes()).isZero();
    }
  }

  @Test
  void aFullCacheSurvivesLargeScansAndMakesRoomForWhatIsUsedOften() {
    try (TestTable test = new TestTable(NUMBER, 40_000)) {
      IntStream.range(0, 9).forEach(i -> test.append(numbers(i * 1000, i * 1000 + 1000)));
      Pruning first = new Compare(0, Operator.EQUAL, 0L);
      Pruning last = new Compare(0, Operator.EQUAL, 8999L);
      IntStream.range(0, 3).forEach(i -> bytesRead(test, Pruning.KEEP_ALL));
      assertThat(bytesRead(test, first)).isZero();
      assertThat(bytesRead(test, last)).isPositive();
      bytesRead(test, last);
      assertThat(bytesRead(test, last)).isZero();
      assertThat(test.cachedBytes()).isBetween(1L, 40_000L);
    }
  }

  @Test
  void aColumnInUseOutlivesItsCache() {
    TestTable test = new TestTable(NUMBER, 1 << 20);
    test.append(numbers(0, 5000));
    try (Scan.Reader reader =
        test.source().scan(Scans.request(List.of(0), Pruning.KEEP_ALL, 100)).newReader()) {
      reader.open(0);
      reader.read(0, Vectors.allRows(100), reader.advance());
      assertThat(test.cachedBytes()).isPositive();
      test.close();
      assertThat(test.cachedBytes()).isZero();
      assertThat(reader.read(0, Vectors.allRows(100), reader.advance()).longs()[99]).isEqualTo(199);
    }
  }

  @Test
  void dictionariesAreWeighedAndGiveWayToAStatement() {
    try (TestTable words = new TestTable(List.of(DataType.VARCHAR), 64 << 20);
        MemoryBudget connection = MemoryBudget.ofHeap(Long.MAX_VALUE)) {
      words.append(
          IntStream.range(0, 20_000)
              .mapToObj(i -> List.<Object>of("x".repeat(200) + i % 2000))
              .toList());
      bytesRead(words, Pruning.KEEP_ALL);
      assertThat(words.cachedBytes()).isGreaterThan(400_000);
      connection
          .reservation("a sort")
          .resize(connection.limit() - MemoryBudget.usage().get(0).used());
      assertThat(words.cachedBytes()).isZero();
    }
  }

  @Test
  void aColumnThatIsSmallOnlyOnDiskIsStreamed() {
    List<List<Object>> rows =
        IntStream.range(0, 10_000)
            .mapToObj(i -> List.<Object>of(List.of("x".repeat(500) + i % 2), (long) i))
            .toList();
    try (TestTable test =
        new TestTable(List.of(DataType.list(DataType.VARCHAR), DataType.BIGINT), 64 << 20)) {
      test.append(rows);
      MemoryBudget memory = new MemoryBudget(16 << 20);
      for (int scan = 0; scan < 2; scan++) {
        ScanRequest request =
            new ScanRequest(
                List.of(0, 1),
                Pruning.KEEP_ALL,
                1000,
                memory,
                new Cancellation(),
                new ScanCounters());
        assertThat(Scans.rows(test.source(), request)).isEqualTo(rows);
      }
      assertThat(test.cachedBytes()).isBetween(1L, 100_000L);
      assertThat(memory.used()).isZero();
    }
  }

  /** Other writers give up on a dictionary in the middle of a chunk. */
  @ParameterizedTest
  @ValueSource(ints = {3000, 9000})
  void aColumnMayStartWithADictionaryAndEndWithout(int repeating) throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "s", Types.StringType.get()));
    Table table = TestTable.ofIceberg(schema, PartitionSpec.unpartitioned(), 2);
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile("mixed-" + repeating + ".parquet"))
            .forTable(table)
            .set(TableProperties.PARQUET_DICT_SIZE_BYTES, "1000")
            .set(TableProperties.PARQUET_PAGE_ROW_LIMIT, "700")
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      for (int i = 0; i < 9000; i++) {
        Record row = GenericRecord.create(schema);
        row.set(0, i > 2500 && i < 2600 ? null : "value " + (i < repeating ? i % 5 : i));
        writer.write(row);
      }
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    try (TestTable test = new TestTable(NUMBER, 64 << 20)) {
      assertThat(Scans.rows(test.source(table), Scans.request(List.of(0), Pruning.KEEP_ALL, 1000)))
          .map(IcebergOracle::text)
          .isEqualTo(IcebergOracle.rows(table));
      assertThat(test.cachedBytes()).isPositive();
    }
  }

  private static long bytesRead(TestTable test, Pruning pruning) {
    ScanRequest request = Scans.request(List.of(0), pruning, 1000);
    assertThat(Scans.rows(test.source(), request)).isNotEmpty();
    return request.counters().read(Unit.BYTES);
  }
}

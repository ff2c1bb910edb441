package dev.anabranch.storage.cache;

import static dev.anabranch.storage.scan.TestTable.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.scan.TestTable;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Compare;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Vectors;
import dev.anabranch.storage.write.IcebergOracle;
import dev.anabranch.storage.write.RandomRows;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  private static long bytesRead(TestTable test, Pruning pruning) {
    ScanRequest request = Scans.request(List.of(0), pruning, 1000);
    assertThat(Scans.rows(test.source(), request)).isNotEmpty();
    return request.counters().read(Unit.BYTES);
  }
}

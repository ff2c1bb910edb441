package dev.anabranch.storage.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.snapshot.FileChanges;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.write.IcebergOracle;
import dev.anabranch.storage.write.RandomRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EqualityDeletesTest {
  private static final List<DataType> NUMBER = List.of(DataType.BIGINT);
  private static final List<DataType> TYPES =
      List.of(
          DataType.INT,
          DataType.REAL,
          DataType.decimal(9, 2),
          DataType.BOOLEAN,
          DataType.DOUBLE,
          DataType.decimal(38, 2),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.UUID,
          DataType.DATE,
          DataType.TIMESTAMPTZ,
          DataType.struct(
              List.of(new Field("a", DataType.BIGINT), new Field("b", DataType.VARCHAR))));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void randomHistoriesReadAsIcebergReadsThem(int seed) {
    Random random = new Random(seed);
    RandomRows values = new RandomRows(seed, 150, 0.02);
    try (TestTable test = new TestTable(TYPES)) {
      Table table = test.table;
      List<String> names = new ArrayList<>(List.of("c11.a", "c11.b"));
      IntStream.range(0, 11).forEach(column -> names.add("c" + column));
      // Over the seeds, each column is a key by itself, and some are parts of one.
      List<List<String>> keys =
          List.of(
              List.of(names.get(2 * seed - 2)),
              List.of(names.get(2 * seed - 1)),
              List.of(names.get(12)),
              List.of("c3", names.get(6 + seed)));
      List<List<Object>> written = new ArrayList<>();
      for (int step = 0; step < 10; step++) {
        if (step == 4 && seed % 2 == 0) {
          table.updateSpec().addField(Expressions.bucket("c9", 2)).commit();
        }
        List<List<Object>> rows = values.rows(TYPES, 60);
        written.addAll(rows);
        FileChanges changes = new FileChanges();
        TestTable.write(table, List.of(rows)).forEach(changes::add);
        Collections.shuffle(written, random);
        deletes(table, written.subList(0, 12), keys.get(step % 4)).forEach(changes::add);
        changes.commit(table);
      }
      assertThat(assertSameAsIceberg(test)).hasSizeBetween(50, 550);
      table
          .updateSchema()
          .updateColumn("c0", Types.LongType.get())
          .updateColumn("c1", Types.DoubleType.get())
          .updateColumn("c2", Types.DecimalType.of(20, 2))
          .commit();

      List<List<Object>> live = scan(test, MemoryBudget.unlimited(), new Cancellation());
      for (String column : List.of("c0", "c1", "c2")) {
        Collections.shuffle(live, random);
        delete(table, live.subList(0, 5), column);
      }
      assertSameAsIceberg(test);
    }
  }

  @Test
  void nullsAndNansAreEqualButZerosOfTwoSignsAreNot() {
    try (TestTable test = new TestTable(List.of(DataType.DOUBLE))) {
      test.append(column(null, Double.NaN, 0.0, -0.0, 1.0));
      delete(test.table, column(null, Double.longBitsToDouble(0xFFF8_0000_0000_0001L), 0.0), "c0");
      assertThat(assertSameAsIceberg(test)).containsExactly("[-0.0]", "[1.0]");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aNullStructIsNotAStructOfNulls(int deleted) {
    List<List<Object>> rows = column(null, Collections.singletonList(null), List.of(1));
    try (TestTable test =
        new TestTable(List.of(DataType.struct(List.of(new Field("a", DataType.INT)))))) {
      test.append(rows);
      delete(test.table, List.of(rows.get(deleted)), "c0.a");
      assertThat(assertSameAsIceberg(test)).hasSize(2);
    }
  }

  @Test
  void keysOfAnyLengthAreToldApart() {
    List<List<Object>> rows =
        column(
            IntStream.of(0, 1, 7, 8, 125, 126, 127, 65_500, 65_530, 65_536, 200_000, 2, 200_001, 3)
                .mapToObj("x"::repeat)
                .toArray());
    try (TestTable test = new TestTable(List.of(DataType.VARCHAR))) {
      test.append(rows);
      delete(test.table, rows.subList(0, 12), "c0");
      assertThat(scan(test, MemoryBudget.unlimited(), new Cancellation()))
          .isEqualTo(rows.subList(12, 14));
    }
  }

  /** Each round deletes the even numbers of all before it, and brings one of them back. */
  private static List<List<Object>> fillInRounds(TestTable test, List<DeleteFile> deletes) {
    List<List<Object>> expected = new ArrayList<>();
    for (int round = 0; round < 20; round++) {
      test.append(TestTable.numbers(round * 10_000, round * 10_000 + 10_000));
      List<List<Object>> evens = new ArrayList<>(column(0L));
      for (long number = round * 10_000L; number < round * 10_000L + 10_000; number += 2) {
        evens.add(List.of(number));
        expected.add(List.of(number + 1));
      }
      deletes.addAll(delete(test.table, evens, "c0"));
      test.append(column(0L, round * 10_000L + 2));
      expected.add(List.of(round * 10_000L + 2));
    }
    expected.add(List.of(0L));
    return expected;
  }

  /** The keys take 1.8 MB: the largest limit keeps them, and the smallest needs passes. */
  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 4 << 20, 64 << 20})
  void eachDeleteFileIsReadOnceWithinAnyLimit(int limit) {
    try (TestTable test = new TestTable(NUMBER)) {
      List<DeleteFile> deletes = new ArrayList<>();
      List<List<Object>> expected = fillInRounds(test, deletes);
      MemoryBudget memory = new MemoryBudget(limit);
      test.touched.clear();
      List<List<Object>> rows = scan(test, memory, new Cancellation());
      assertThat(sorted(rows)).isEqualTo(sorted(expected));
      for (DeleteFile delete : deletes) {
        assertThat(test.touched).filteredOn(delete.location()::endsWith).hasSize(1);
      }
      assertThat(memory.peak()).isGreaterThan(500_000);
      assertThat(memory.used()).isZero();
    }
  }

  @Test
  void aKeyThatCannotFitIsAnError() {
    try (TestTable test = new TestTable(List.of(DataType.VARCHAR))) {
      test.append(column("a"));
      delete(test.table, column("x".repeat(600_000)), "c0");
      MemoryBudget memory = new MemoryBudget(1 << 20);
      assertThatThrownBy(() -> scan(test, memory, new Cancellation()))
          .hasMessageContainingAll("equality deletes", "memory_limit");
      assertThat(memory.used()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCancelStopsTheReadingOfDeletes(boolean byPosition) {
    try (TestTable test = new TestTable(NUMBER)) {
      DataFile file = test.append(TestTable.numbers(0, 10)).get(0);
      for (int row = 0; row < 5; row++) {
        if (byPosition) {
          test.delete(file, row);
        } else {
          delete(test.table, column((long) row), "c0");
        }
      }
      Cancellation cancellation = new Cancellation();
      test.beforeRead = cancellation::cancel;
      test.touched.clear();
      assertThatThrownBy(() -> scan(test, MemoryBudget.unlimited(), cancellation))
          .hasMessageContaining("cancelled");
      assertThat(test.touched).filteredOn(key -> key.endsWith(".parquet")).hasSize(1);
      assertThat(assertSameAsIceberg(test)).hasSize(5);
    }
  }

  private static long[] sorted(List<List<Object>> rows) {
    return rows.stream().mapToLong(row -> (Long) row.get(0)).sorted().toArray();
  }

  private static List<List<Object>> column(Object... values) {
    return Arrays.stream(values).map(Collections::singletonList).toList();
  }

  private static List<String> assertSameAsIceberg(TestTable test) {
    List<String> rows =
        scan(test, MemoryBudget.unlimited(), new Cancellation()).stream()
            .map(IcebergOracle::text)
            .toList();
    assertThat(rows)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(IcebergOracle.rows(test.table));
    return rows;
  }

  private static List<List<Object>> scan(
      TestTable test, MemoryBudget memory, Cancellation cancellation) {
    List<Integer> fields = Scans.firstFields(test.table.schema().columns().size());
    return Scans.rows(
        test.source(),
        new ScanRequest(fields, Pruning.KEEP_ALL, 1000, memory, cancellation, new ScanCounters()));
  }

  private static List<DeleteFile> delete(Table table, List<List<Object>> rows, String column) {
    List<DeleteFile> deletes = deletes(table, rows, List.of(column));
    FileChanges changes = new FileChanges();
    deletes.forEach(changes::add);
    changes.commit(table);
    return deletes;
  }

  /** A delete file may hold whole rows, so a data file can serve as one. */
  private static List<DeleteFile> deletes(Table table, List<List<Object>> rows, List<String> key) {
    int[] ids = key.stream().mapToInt(name -> table.schema().findField(name).fieldId()).toArray();
    return TestTable.write(table, List.of(rows)).stream()
        .map(
            file ->
                FileMetadata.deleteFileBuilder(table.spec())
                    .ofEqualityDeletes(ids)
                    .withPath(file.location())
                    .withPartition(file.partition())
                    .withFileSizeInBytes(file.fileSizeInBytes())
                    .withRecordCount(file.recordCount())
                    .build())
        .toList();
  }
}

package dev.anabranch.storage.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.snapshot.FileChanges;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Comparators;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What we write is plain Iceberg: its own library reads the same rows and finds the same facts. */
class DataFileSinkTest {
  private static final SpillSpace SPILL =
      new SpillSpace(Path.of(System.getProperty("java.io.tmpdir")), false);
  private static final List<DataType> PRIMITIVES =
      List.of(
          DataType.INT,
          DataType.BIGINT,
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.decimal(9, 2),
          DataType.decimal(18, 0),
          DataType.decimal(38, 10),
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.TIMESTAMPTZ,
          DataType.TIME,
          DataType.UUID,
          DataType.binary(3),
          DataType.BOOLEAN,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(19, 1));
  private static final DataType POINT =
      DataType.struct(List.of(new Field("x", DataType.INT), new Field("y", DataType.VARCHAR)));
  private static final List<DataType> NESTED =
      List.of(
          POINT,
          DataType.list(DataType.DOUBLE),
          DataType.list(DataType.list(POINT)),
          DataType.map(DataType.VARCHAR, DataType.list(DataType.decimal(30, 2))),
          DataType.struct(List.of(new Field("inner", DataType.map(DataType.INT, POINT)))));

  private final MemoryBudget memory = new MemoryBudget(64 << 20);

  @ParameterizedTest
  @CsvSource({"1, 9, 0", "3, 9, 1", "300, 3, 0.2", "700, 100000, 0", "700, 100, 0.9"})
  void primitivesAndTheirMetricsAreIcebergs(int count, int variety, double nullShare)
      throws IOException {
    Table table = table(PRIMITIVES, UnaryOperator.identity());
    List<List<Object>> rows = new RandomRows(count, variety, nullShare).rows(PRIMITIVES, count);
    DataFile file = write(table, PRIMITIVES, rows, memory).get(0);
    assertThat(IcebergOracle.rows(table)).isEqualTo(texts(rows));

    Metrics expected = metricsOfIcebergsWriter(table, file);
    assertThat(file.valueCounts()).isEqualTo(expected.valueCounts());
    assertThat(file.nullValueCounts()).isEqualTo(expected.nullValueCounts());
    assertThat(file.nanValueCounts()).isEqualTo(expected.nanValueCounts());
    int uuid = PRIMITIVES.indexOf(DataType.UUID) + 1;
    for (int id = 1; id <= PRIMITIVES.size(); id++) {
      if (id != uuid || file.lowerBounds().containsKey(uuid)) {
        assertThat(file.lowerBounds().get(id)).isEqualTo(expected.lowerBounds().get(id));
        assertThat(file.upperBounds().get(id)).isEqualTo(expected.upperBounds().get(id));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 9, 0", "50, 5, 1", "400, 5, 0.3", "400, 100000, 0"})
  void nestedValuesSurvive(int count, int variety, double nullShare) {
    Table table = table(NESTED, UnaryOperator.identity());
    List<List<Object>> rows = new RandomRows(count, variety, nullShare).rows(NESTED, count);
    write(table, NESTED, rows, memory);
    assertThat(IcebergOracle.rows(table)).isEqualTo(texts(rows));
  }

  @Test
  void pagesHaveChecksumsAndIndexes(@TempDir Path folder) throws IOException {
    List<DataType> types = List.of(DataType.BIGINT, DataType.VARCHAR, DataType.list(DataType.INT));
    List<List<Object>> rows =
        IntStream.range(0, 140_000)
            .mapToObj(
                i ->
                    List.<Object>of((long) i, "v" + (i % 999 < 500 ? 0 : i % 7), List.of(i % 3, 1)))
            .toList();
    Table table = table(types, UnaryOperator.identity());
    DataFile file = write(table, types, rows, memory).get(0);
    assertThat(IcebergOracle.rows(table)).isEqualTo(texts(rows));

    Path copy = folder.resolve("copy.parquet");
    Files.copy(table.io().newInputFile(file.location()).newStream(), copy);
    ParquetReadOptions verifying =
        ParquetReadOptions.builder().usePageChecksumVerification().build();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(copy), verifying)) {
      assertThat(reader.getRowGroups()).hasSize(2);
      List<ColumnChunkMetaData> chunks = reader.getRowGroups().get(0).getColumns();
      assertThat(chunks)
          .map(ColumnChunkMetaData::hasDictionaryPage)
          .containsExactly(false, true, true);
      assertThat(chunks.get(1).getStatistics().maxAsString()).isEqualTo("v6");
      assertThat(reader.readColumnIndex(chunks.get(0)).getMinValues().get(1).get(1))
          .isEqualTo((byte) 64);
      assertThat(reader.readOffsetIndex(chunks.get(2)).getFirstRowIndex(1)).isEqualTo(8192);
      assertThat(reader.readNextRowGroup().getRowCount()).isEqualTo(131_000);
    }
  }

  @Test
  void footersCountNaNs() throws IOException {
    List<DataType> types = List.of(DataType.DOUBLE, DataType.DOUBLE, DataType.BIGINT);
    Table table = table(types, UnaryOperator.identity());
    List<List<Object>> rows = List.of(List.of(1.0, Double.NaN, 1L), List.of(2.0, 3.0, 2L));
    DataFile file = write(table, types, rows, memory).get(0);
    byte[] bytes = table.io().newInputFile(file.location()).newStream().readAllBytes();
    int end = bytes.length - 8;
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, end - length, length));
    assertThat(footer.getRow_groups().get(0).getColumns())
        .map(chunk -> chunk.getMeta_data().getStatistics())
        .map(statistics -> statistics.isSetNan_count() ? statistics.getNan_count() : -1)
        .containsExactly(0L, 1L, -1L);
  }

  @Test
  void everyTransformPutsRowsWhereIcebergWould() throws IOException {
    List<UnaryOperator<PartitionSpec.Builder>> specs = new ArrayList<>();
    IntStream.range(0, 16).forEach(i -> specs.add(spec -> spec.identity("c" + i)));
    IntStream.range(0, 13).forEach(i -> specs.add(spec -> spec.bucket("c" + i, 3)));
    IntStream.range(0, 7).forEach(i -> specs.add(spec -> spec.truncate("c" + i, 2)));
    specs.add(spec -> spec.year("c7").month("c8").day("c9"));
    specs.add(spec -> spec.day("c7").hour("c8").alwaysNull("c0"));
    List<List<Object>> rows = new RandomRows(7, 6, 0.1).rows(PRIMITIVES, 24);
    for (UnaryOperator<PartitionSpec.Builder> spec : specs) {
      Table table = table(PRIMITIVES, spec);
      write(table, PRIMITIVES, rows, memory);
      List<DataFile> files = new ArrayList<>();
      try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
        tasks.forEach(task -> files.add(task.file()));
      }
      assertThat(files).map(DataFile::partition).doesNotHaveDuplicates();
      List<String> found = new ArrayList<>();
      for (DataFile file : files) {
        assertThat(file.location()).matches(".*/data/[0-9a-f-]+\\.parquet");
        for (Record record : read(table, file)) {
          PartitionKey key = new PartitionKey(table.spec(), table.schema());
          key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(record));
          assertThat(
                  Comparators.forType(table.spec().partitionType()).compare(key, file.partition()))
              .as("%s", table.spec())
              .isZero();
          found.add(IcebergOracle.text(record));
        }
      }
      assertThat(found).containsExactlyInAnyOrderElementsOf(texts(rows));
    }
  }

  @Test
  void manyPartitionsFitASmallLimit() {
    List<DataType> types = List.of(DataType.INT, DataType.VARCHAR);
    List<List<Object>> rows =
        IntStream.range(0, 6000).mapToObj(i -> List.<Object>of(i, "row number " + i)).toList();
    Table table = table(types, spec -> spec.bucket("c0", 40));
    MemoryBudget small = new MemoryBudget(200_000);
    write(table, types, rows, small);
    assertThat(small.peak()).isPositive();
    assertThat(small.used()).isZero();
    assertThat(IcebergOracle.rows(table).stream().sorted().toList())
        .isEqualTo(texts(rows).stream().sorted().toList());
  }

  @Test
  void spilledPartitionsEachGetOneFileInTheOrderOfTheirRows() throws IOException {
    List<DataType> types = List.of(DataType.INT, DataType.INT);
    // Partition 0 starts small enough to be parked, and then has all the rows.
    List<List<Object>> rows =
        IntStream.range(0, 150_000)
            .mapToObj(i -> List.<Object>of(i < 90_000 ? i % 50 : 0, i))
            .toList();
    Table table = table(types, spec -> spec.identity("c0"));
    MemoryBudget small = new MemoryBudget(1_000_000);
    List<DataFile> files = write(table, types, rows, small);
    assertThat(small.used()).isZero();
    assertThat(files).hasSize(50);
    assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rows.size());
    for (DataFile file : files) {
      assertThat(read(table, file).stream().map(row -> row.get(1, Integer.class)).toList())
          .isSorted();
    }
  }

  @Test
  void writersShareOneFileForEachOfManyPartitions() {
    List<DataType> types = List.of(DataType.INT);
    DataFileSink sink =
        new DataFileSink(
            "t",
            table(types, spec -> spec.identity("c0")),
            SortOrder.unsorted(),
            memory,
            SPILL,
            Parallelism.NONE);
    for (int thread = 0; thread < 3; thread++) {
      feed(sink, types, IntStream.range(0, 50).mapToObj(List::<Object>of).toList());
    }
    assertThat(sink.finish()).hasSize(50).allMatch(file -> file.recordCount() == 3);
    assertThat(memory.used()).isZero();
  }

  @Test
  void filesEndAtTheTargetSizeAndCanBeTakenBack() {
    List<DataType> types = List.of(DataType.INT);
    Table table = table(types, UnaryOperator.identity());
    table.updateProperties().set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "10").commit();
    DataFileSink sink =
        new DataFileSink("t", table, SortOrder.unsorted(), memory, SPILL, Parallelism.NONE);
    for (int thread = 0; thread < 3; thread++) {
      feed(sink, types, List.of(List.of(thread)));
    }
    List<DataFile> files = sink.finish();
    InMemoryFileIO io = (InMemoryFileIO) table.io();
    assertThat(files).hasSize(3).allMatch(file -> io.fileExists(file.location()));
    sink.discard();
    assertThat(files).noneMatch(file -> io.fileExists(file.location()));
  }

  @Test
  void aTransformThatWouldWrapAroundIsRefused() {
    List<DataType> types = List.of(DataType.INT, DataType.decimal(2, 0));
    Table table = table(types, spec -> spec.truncate("c0", 10).truncate("c1", 10));
    assertThatThrownBy(
            () -> write(table, types, List.of(List.of(Integer.MIN_VALUE, BigDecimal.ONE)), memory))
        .hasMessageContaining("c0_trunc");
    assertThatThrownBy(() -> write(table, types, List.of(List.of(1, new BigDecimal(-99))), memory))
        .hasMessageContaining("c1_trunc");
  }

  private static Table table(List<DataType> types, UnaryOperator<PartitionSpec.Builder> spec) {
    List<Field> fields =
        IntStream.range(0, types.size()).mapToObj(i -> new Field("c" + i, types.get(i))).toList();
    Schema schema =
        new Schema(IcebergTypes.toIceberg(fields, new AtomicInteger()::incrementAndGet));
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("s"));
    return catalog.createTable(
        TableIdentifier.of("s", "t"), schema, spec.apply(PartitionSpec.builderFor(schema)).build());
  }

  private static List<DataFile> write(
      Table table, List<DataType> types, List<List<Object>> rows, MemoryBudget memory) {
    DataFileSink sink =
        new DataFileSink("t", table, SortOrder.unsorted(), memory, SPILL, Parallelism.NONE);
    feed(sink, types, rows);
    List<DataFile> files = sink.finish();
    FileChanges changes = new FileChanges();
    files.forEach(changes::add);
    changes.commit(table);
    return files;
  }

  private static void feed(RowSink sink, List<DataType> types, List<List<Object>> rows) {
    try (RowSink.Writer writer = sink.newWriter()) {
      for (int start = 0; start < rows.size(); start += 1000) {
        writer.write(Batch.of(types, rows.subList(start, Math.min(rows.size(), start + 1000))));
      }
      writer.finish();
    }
  }

  private static List<String> texts(List<List<Object>> rows) {
    return rows.stream().map(IcebergOracle::text).toList();
  }

  private static List<Record> read(Table table, DataFile file) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<GenericRecord> records =
        Parquet.read(table.io().newInputFile(file.location()))
            .project(table.schema())
            .createReaderFunc(type -> GenericParquetReaders.buildReader(table.schema(), type))
            .build()) {
      records.forEach(rows::add);
    }
    return rows;
  }

  private static Metrics metricsOfIcebergsWriter(Table table, DataFile file) throws IOException {
    FileAppender<Record> appender =
        Parquet.write(new InMemoryOutputFile())
            .schema(table.schema())
            .metricsConfig(
                MetricsConfig.fromProperties(
                    Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "truncate(64)")))
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (appender) {
      appender.addAll(read(table, file));
    }
    return appender.metrics();
  }
}

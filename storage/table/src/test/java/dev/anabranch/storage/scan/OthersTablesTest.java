package dev.anabranch.storage.scan;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.write.IcebergOracle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What other engines do to tables and we never do, done here with Iceberg's own library. */
class OthersTablesTest {
  private static final Schema PAIR =
      new Schema(
          optional(1, "id", Types.IntegerType.get()), optional(2, "name", Types.StringType.get()));

  private final TestTable reader = new TestTable(List.of(DataType.INT));

  @AfterEach
  void close() {
    reader.close();
  }

  @Test
  void equalityDeletesReachOnlyOlderRowsAndOutliveTheirColumn() throws IOException {
    Table table = TestTable.ofIceberg(PAIR, PartitionSpec.unpartitioned(), 2);
    append(table, List.of(List.of(1, "a"), List.of(2, "b"), Arrays.asList(3, null)));
    Schema names = PAIR.select("name");
    EqualityDeleteWriter<Record> deletes =
        Parquet.writeDeletes(newFile(table))
            .withSpec(table.spec())
            .rowSchema(names)
            .createWriterFunc(GenericParquetWriter::create)
            .equalityFieldIds(2)
            .buildEqualityWriter();
    try (deletes) {
      deletes.write(GenericRecord.create(names).copy("name", "a"));
      deletes.write(GenericRecord.create(names));
    }
    DataFile again = TestTable.write(table, List.of(List.of(List.of(4, "a")))).get(0);
    table.newRowDelta().addDeletes(deletes.toDeleteFile()).addRows(again).commit();
    assertThat(rows(table)).containsExactly("[2, b]", "[4, a]");
    table.updateSchema().deleteColumn("name").commit();
    assertThat(rows(table)).containsExactly("[2]", "[4]");
  }

  @Test
  void deletionVectorsAndInitialDefaults() throws IOException {
    Table table = TestTable.ofIceberg(PAIR, PartitionSpec.unpartitioned(), 3);
    DataFile file =
        append(table, IntStream.range(0, 4).mapToObj(i -> List.<Object>of(i, "n")).toList());
    BaseDVFileWriter vectors = new BaseDVFileWriter(() -> newFile(table), path -> null);
    try (vectors) {
      vectors.delete(file.location(), 0, table.spec(), null);
      vectors.delete(file.location(), 2, table.spec(), null);
    }
    table.newRowDelta().addDeletes(vectors.result().deleteFiles().get(0)).commit();
    table.updateSchema().addColumn("size", Types.LongType.get(), Literal.of(7L)).commit();
    assertThat(rows(table)).containsExactly("[1, n, 7]", "[3, n, 7]");
  }

  @Test
  void nestedFieldsEvolveById() {
    Types.StructType point = Types.StructType.of(optional(3, "x", Types.IntegerType.get()));
    Table table =
        TestTable.ofIceberg(
            new Schema(optional(1, "points", Types.ListType.ofOptional(2, point))),
            PartitionSpec.unpartitioned(),
            2);
    append(
        table,
        List.of(
            List.of(Arrays.asList(List.of(5), null)),
            List.of(List.of()),
            Arrays.asList((Object) null)));
    table
        .updateSchema()
        .updateColumn("points.x", Types.LongType.get())
        .addColumn("points", "y", Types.StringType.get())
        .commit();
    table.updateSchema().moveFirst("points.y").renameColumn("points.x", "z").commit();
    assertThat(rows(table)).containsExactly("[[[null, 5], null]]", "[[]]", "[null]");
    table.updateSchema().deleteColumn("points.z").commit();
    assertThat(rows(table)).containsExactly("[[[null], null]]", "[[]]", "[null]");
  }

  @Test
  void importedFilesNeedANameMappingAndTakeTheirPartitionValues(@TempDir Path folder)
      throws IOException {
    Table table =
        TestTable.ofIceberg(PAIR, PartitionSpec.builderFor(PAIR).identity("name").build(), 1);
    MessageType schema = MessageTypeParser.parseMessageType("message m { required int32 id; }");
    Path local = folder.resolve("hive.parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(local)).withType(schema).build()) {
      writer.write(new SimpleGroup(schema).append("id", 9));
    }
    String location = newFile(table).location();
    ((InMemoryFileIO) table.io()).addFile(location, Files.readAllBytes(local));
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(location)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(Files.size(local))
            .withPartitionPath("name=east")
            .withRecordCount(1);
    table.newAppend().appendFile(file.build()).commit();
    assertFails(SqlState.NOT_SUPPORTED, "name-mapping", () -> rows(table));
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(PAIR)))
        .commit();
    assertThat(rows(table)).containsExactly("[9, east]");

    table
        .newAppend()
        .appendFile(file.withPath("old.orc").withFormat(FileFormat.ORC).build())
        .commit();
    assertFails(SqlState.NOT_SUPPORTED, "old.orc is in the format ORC", () -> rows(table));
  }

  /** The manifest describes the file as the first mapping reads it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a       | b | [1, 2]",
        "a       |   | [1, null]",
        "missing | b | [null, 2]",
        "b       | a | [2, 1]",
        "c       | b | [3, 2]"
      })
  void pruningAgreesWithWhatTheNameMappingReads(
      String first, String second, String row, @TempDir Path folder) throws IOException {
    Schema schema =
        new Schema(
            optional(1, "a", Types.IntegerType.get()), optional(2, "b", Types.IntegerType.get()));
    Table table =
        TestTable.ofIceberg(schema, PartitionSpec.builderFor(schema).truncate("b", 1).build(), 2);
    importFile(table, folder, "b_trunc=2");
    setMapping(
        table,
        NameMappingParser.toJson(
            second == null
                ? NameMapping.of(MappedField.of(1, first))
                : NameMapping.of(MappedField.of(1, first), MappedField.of(2, second))));

    assertThat(rows(table)).containsExactly(row);
    List<Object> values = scan(table, Pruning.KEEP_ALL).get(0);
    for (int field = 0; field < 2; field++) {
      Pruning own =
          values.get(field) == null
              ? new Pruning.IsNull(field)
              : new Pruning.Compare(field, Pruning.Operator.EQUAL, values.get(field));
      assertThat(scan(table, own)).containsExactly(values);
    }
    assertThat(reader.source(table).files(new Pruning.Compare(0, Pruning.Operator.EQUAL, 9)))
        .as("a column under its own name still prunes")
        .hasSize(first.equals("a") ? 0 : 1);
  }

  @Test
  void aBadNameMappingCostsOnlyTheFilesThatNeedIt(@TempDir Path folder) throws IOException {
    Schema schema = new Schema(required(1, "a", Types.IntegerType.get()));
    Table table = TestTable.ofIceberg(schema, PartitionSpec.unpartitioned(), 2);
    append(table, List.of(List.of(7)));
    setMapping(table, "{}");
    assertThat(rows(table)).containsExactly("[7]");

    importFile(table, folder, "");
    assertFails(SqlState.INVALID_ARGUMENT, "is malformed", () -> rows(table));
    setMapping(table, "[]");
    assertFails(SqlState.NULL_NOT_ALLOWED, "finds no column", () -> rows(table));
    setMapping(table, NameMappingParser.toJson(MappingUtil.create(schema)));
    assertThat(rows(table)).containsExactly("[7]", "[1]");
  }

  /** Adds a file with no field ids whose one row is a = 1, b = 2, c = 3. */
  private static void importFile(Table table, Path folder, String partition) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required int32 a; required int32 b; required int32 c; }");
    Path local = folder.resolve("plain.parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(local)).withType(schema).build()) {
      writer.write(new SimpleGroup(schema).append("a", 1).append("b", 2).append("c", 3));
    }
    String location = newFile(table).location();
    ((InMemoryFileIO) table.io()).addFile(location, Files.readAllBytes(local));
    InputFile file = table.io().newInputFile(location);
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withInputFile(file)
                .withFormat(FileFormat.PARQUET)
                .withPartitionPath(partition)
                .withMetrics(
                    ParquetUtil.fileMetrics(
                        file, MetricsConfig.forTable(table), MappingUtil.create(table.schema())))
                .build())
        .commit();
  }

  private static void setMapping(Table table, String json) {
    table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, json).commit();
  }

  @Test
  void aTruncatedValueThatWrappedAroundIsNotPruned() {
    Table table = TestTable.ofIceberg(PAIR, PartitionSpec.unpartitioned(), 2);
    DataFile file =
        TestTable.write(table, List.of(List.of(List.of(Integer.MIN_VALUE, "a")))).get(0);
    table.updateSpec().addField(Expressions.truncate("id", 10)).commit();
    DataFiles.Builder wrapped =
        DataFiles.builder(table.spec())
            .withPath(file.location())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withPartitionValues(List.of("" + (Integer.MAX_VALUE - 1)))
            .withRecordCount(1);
    table.newAppend().appendFile(wrapped.build()).commit();
    assertThat(reader.source(table).files(new Pruning.Compare(0, Pruning.Operator.LESS, 0)))
        .hasSize(1);
  }

  private List<String> rows(Table table) {
    return scan(table, Pruning.KEEP_ALL).stream().map(IcebergOracle::text).toList();
  }

  private List<List<Object>> scan(Table table, Pruning pruning) {
    List<Integer> fields = Scans.firstFields(table.schema().columns().size());
    return Scans.rows(reader.source(table), Scans.request(fields, pruning, 9));
  }

  private static DataFile append(Table table, List<List<Object>> rows) {
    DataFile file = TestTable.write(table, List.of(rows)).get(0);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  private static OutputFile newFile(Table table) {
    return table.io().newOutputFile(table.location() + "/" + UUID.randomUUID());
  }
}

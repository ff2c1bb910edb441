package dev.anabranch.storage.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.scan.TestTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.write.RandomRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Makes the same commits with our writer and with Iceberg's, and compares the Avro that results.
 */
class ManifestWriterTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.INT,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(9, 2),
          DataType.decimal(38, 5),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.binary(3),
          DataType.UUID,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMPTZ,
          DataType.list(DataType.INT));

  @ParameterizedTest
  @ValueSource(
      strings = {"none", "identity", "bucket", "truncate", "year", "month", "day", "hour", "void"})
  void bothWriteTheSame(String transform) throws IOException {
    Schema schema;
    try (TestTable model = new TestTable(TYPES)) {
      schema = new Schema(model.table.schema().columns());
    }
    PartitionSpec spec = onEveryColumn(schema, transform);
    assertThat(spec.fields().isEmpty()).isEqualTo(transform.equals("none"));
    Table ours = TestTable.ofIceberg(schema, spec, 2);
    Table theirs = TestTable.ofIceberg(schema, spec, 2);
    RandomRows random = new RandomRows(transform.hashCode(), 1000, 0.15);

    List<DataFile> first = files(ours, random);
    commit(ours, theirs, first);

    List<ContentFile<?>> second = new ArrayList<>(files(ours, random));
    second.add(deletes(ours, first.get(0), "positions").ofPositionDeletes().build());
    second.add(
        deletes(ours, first.get(1), "own")
            .ofPositionDeletes()
            .withReferencedDataFile(first.get(1).location())
            .build());
    second.add(deletes(ours, first.get(2), "values").ofEqualityDeletes(2, 8).build());
    commit(ours, theirs, second);

    FileChanges removal = new FileChanges();
    for (DataFile file :
        ManifestFiles.read(
            ours.currentSnapshot().dataManifests(ours.io()).get(0), ours.io(), ours.specs())) {
      if (file.location().equals(first.get(3).location())) {
        removal.remove(file);
      }
    }
    removal.commit(ours);
    theirs.newDelete().deleteFile(first.get(3).location()).commit();
    assertSame(ours, theirs);
  }

  private static PartitionSpec onEveryColumn(Schema schema, String transform) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (NestedField column : schema.columns()) {
      String name = column.name();
      String sized = transform.matches("bucket|truncate") ? transform + "[4]" : transform;
      if (!transform.equals("none")
          && column.type().isPrimitiveType()
          && Transforms.fromString(sized).canTransform(column.type())) {
        switch (transform) {
          case "identity" -> {
            // Both use Iceberg's encoder of a fixed value, whose output plain Avro cannot read.
            if (column.type().typeId() != TypeID.FIXED) {
              spec.identity(name);
            }
          }
          case "bucket" -> spec.bucket(name, 4);
          case "truncate" -> spec.truncate(name, 4);
          case "year" -> spec.year(name);
          case "month" -> spec.month(name);
          case "day" -> spec.day(name);
          case "hour" -> spec.hour(name);
          default -> spec.alwaysNull(name);
        }
      }
    }
    return spec.build();
  }

  private static List<DataFile> files(Table table, RandomRows random) {
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      files.addAll(TestTable.write(table, List.of(random.rows(TYPES, 4))));
    }
    return files;
  }

  private static FileMetadata.Builder deletes(Table table, DataFile near, String name) {
    return FileMetadata.deleteFileBuilder(table.spec())
        .withPath(name + ".parquet")
        .withPartition(near.partition())
        .withFileSizeInBytes(100)
        .withRecordCount(name.length());
  }

  private static void commit(Table ours, Table theirs, List<? extends ContentFile<?>> files)
      throws IOException {
    FileChanges changes = new FileChanges();
    RowDelta delta = theirs.newRowDelta();
    for (ContentFile<?> file : files) {
      changes.add(file);
      if (file instanceof DataFile data) {
        delta.addRows(data);
      } else {
        delta.addDeletes((DeleteFile) file);
      }
    }
    changes.commit(ours);
    delta.commit();
    assertSame(ours, theirs);
  }

  private static void assertSame(Table ours, Table theirs) throws IOException {
    assertThat(contentOf(ours)).isNotEmpty().containsExactlyInAnyOrderElementsOf(contentOf(theirs));
    assertThat(theirs.currentSnapshot().summary())
        .containsAllEntriesOf(ours.currentSnapshot().summary());
  }

  /** Each row of the list, with its manifest's header, and each entry beside that row's counts. */
  private static List<String> contentOf(Table table) throws IOException {
    List<String> lines = new ArrayList<>();
    try (DataFileStream<GenericRecord> list =
        open(table, table.currentSnapshot().manifestListLocation())) {
      lines.add(header(list, "format-version", "sequence-number"));
      for (GenericRecord manifest : list) {
        String location = manifest.get("manifest_path").toString();
        assertThat(manifest.get("manifest_length"))
            .isEqualTo(table.io().newInputFile(location).getLength());
        Object snapshot = manifest.get("added_snapshot_id");
        Map<String, String> row = fields(manifest);
        row.keySet().removeAll(List.of("manifest_path", "manifest_length"));
        row.put("added_snapshot_id", numberOf(table, snapshot));
        try (DataFileStream<GenericRecord> entries = open(table, location)) {
          lines.add(
              row
                  + header(
                      entries,
                      "format-version",
                      "content",
                      "schema",
                      "partition-spec",
                      "partition-spec-id"));
          for (GenericRecord entry : entries) {
            Map<String, String> values = fields(entry);
            // What an entry leaves out, it inherits from its manifest.
            values.put(
                "snapshot_id",
                numberOf(
                    table, entry.get("snapshot_id") == null ? snapshot : entry.get("snapshot_id")));
            values.putIfAbsent("sequence_number", row.get("sequence_number"));
            values.putIfAbsent("file_sequence_number", row.get("sequence_number"));
            lines.add(values + " in " + row.get("sequence_number"));
          }
        }
      }
    }
    return lines;
  }

  /** Ids are random, so a snapshot goes by its sequence number. */
  private static String numberOf(Table table, Object snapshotId) {
    return "" + table.snapshot((Long) snapshotId).sequenceNumber();
  }

  private static DataFileStream<GenericRecord> open(Table table, String location)
      throws IOException {
    return new DataFileStream<>(
        table.io().newInputFile(location).newStream(), new GenericDatumReader<>());
  }

  private static String header(DataFileStream<?> file, String... keys) {
    return List.of(keys).stream().map(file::getMetaString).toList().toString();
  }

  /** Those that are not null, by name. */
  private static Map<String, String> fields(GenericRecord record) {
    Map<String, String> fields = new TreeMap<>();
    for (org.apache.avro.Schema.Field field : record.getSchema().getFields()) {
      Object value = record.get(field.pos());
      if (value != null) {
        fields.put(field.name(), text(value));
      }
    }
    return fields;
  }

  private static String text(Object value) {
    if (value instanceof GenericRecord record) {
      return fields(record)
          + record.getSchema().getFields().stream()
              .map(field -> field.getObjectProp("field-id"))
              .toList()
              .toString();
    }
    if (value instanceof List<?> list) {
      Stream<String> items = list.stream().map(ManifestWriterTest::text);
      // A map is stored as a list of pairs, in any order.
      boolean isMap =
          !list.isEmpty() && list.get(0) instanceof GenericRecord pair && pair.hasField("key");
      return (isMap ? items.sorted() : items).toList().toString();
    }
    return GenericData.get().toString(value);
  }
}

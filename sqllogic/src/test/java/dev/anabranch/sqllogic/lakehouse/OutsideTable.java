package dev.anabranch.sqllogic.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;

/** A table (id, part) that Iceberg's own library writes to a folder, and that a test may edit. */
final class OutsideTable {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.IntegerType.get()), optional(2, "part", Types.StringType.get()));

  final Table table;
  private final Path folder;
  private TableMetadata metadata;

  OutsideTable(Path folder, int format) {
    this.folder = folder;
    this.metadata =
        TableMetadata.newTableMetadata(
            SCHEMA,
            PartitionSpec.builderFor(SCHEMA).identity("part").build(),
            "file:" + folder,
            Map.of("format-version", "" + format));
    this.table = new BaseTable(new Operations(), "outside");
  }

  /** Writes a data file, over any of that name, and commits nothing. */
  DataFile write(String name, String part, int... ids) throws IOException {
    Record row = GenericRecord.create(SCHEMA).copy("part", part);
    PartitionKey partition = new PartitionKey(table.spec(), SCHEMA);
    partition.partition(row);
    DataWriter<Record> writer =
        Parquet.writeData(newFile(name))
            .forTable(table)
            .withPartition(partition)
            .createWriterFunc(GenericParquetWriter::create)
            .set("write.parquet.compression-codec", "uncompressed")
            .overwrite()
            .build();
    try (writer) {
      for (int id : ids) {
        writer.write(row.copy("id", id));
      }
    }
    return writer.toDataFile();
  }

  DeleteFile writeDelete(String name, DataFile file, long position) throws IOException {
    PositionDeleteWriter<Void> writer =
        Parquet.writeDeletes(newFile(name))
            .withSpec(table.spec())
            .withPartition(file.partition())
            .set("write.parquet.compression-codec", "uncompressed")
            .overwrite()
            .buildPositionWriter();
    try (writer) {
      writer.write(PositionDelete.<Void>create().set(file.location(), position));
    }
    return writer.toDeleteFile();
  }

  private OutputFile newFile(String name) {
    return table.io().newOutputFile(table.location() + "/" + name);
  }

  /** Writes the metadata, always under one name. */
  Path save(Consumer<ObjectNode> edit) throws IOException {
    ObjectNode json = (ObjectNode) JsonUtil.mapper().readTree(TableMetadataParser.toJson(metadata));
    edit.accept(json);
    return Files.writeString(folder.resolve("v1.metadata.json"), json.toString());
  }

  /**
   * Sets to null these fields of each record of an Avro file, at any depth. A list comes after its
   * manifests.
   */
  static void blank(String location, List<String> fields) throws IOException {
    File file = pathOf(location).toFile();
    List<Object> records = new ArrayList<>();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      org.apache.avro.Schema schema;
      try (DataFileReader<Object> reader = new DataFileReader<>(file, new GenericDatumReader<>())) {
        schema = reader.getSchema();
        reader.forEach(records::add);
        reader.getMetaKeys().stream()
            .filter(key -> !key.startsWith("avro."))
            .forEach(key -> writer.setMeta(key, reader.getMeta(key)));
      }
      writer.create(schema, file);
      for (Object record : records) {
        blank(record, fields);
        writer.append(record);
      }
    }
  }

  private static void blank(Object value, List<String> fields) {
    if (value instanceof List<?> list) {
      list.forEach(element -> blank(element, fields));
    } else if (value instanceof org.apache.avro.generic.GenericRecord record) {
      for (org.apache.avro.Schema.Field field : record.getSchema().getFields()) {
        if (fields.contains(field.name())) {
          record.put(field.pos(), null);
        } else if (field.name().equals("manifest_length")) {
          record.put(field.pos(), pathOf(record.get("manifest_path").toString()).toFile().length());
        }
        blank(record.get(field.pos()), fields);
      }
    }
  }

  static Path pathOf(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }

  private final class Operations implements TableOperations {
    @Override
    public TableMetadata current() {
      return metadata;
    }

    @Override
    public TableMetadata refresh() {
      return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      metadata = TableMetadataParser.fromJson(TableMetadataParser.toJson(next));
    }

    @Override
    public FileIO io() {
      return new LocalIo();
    }

    @Override
    public String metadataFileLocation(String name) {
      return metadata.location() + "/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(metadata.location(), Map.of());
    }
  }

  @SuppressWarnings("serial") // It is never serialized.
  private static final class LocalIo implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return org.apache.iceberg.Files.localInput(pathOf(location).toFile());
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return org.apache.iceberg.Files.localOutput(pathOf(location).toFile());
    }

    @Override
    public void deleteFile(String location) {
      pathOf(location).toFile().delete();
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }
}

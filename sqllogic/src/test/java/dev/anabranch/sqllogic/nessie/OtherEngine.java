package dev.anabranch.sqllogic.nessie;

import dev.anabranch.storage.nessie.Nessie;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.nessie.NessieIcebergClient;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.projectnessie.model.Branch;

/** Does what Dremio or Trino would, through Iceberg's own Nessie catalog and Nessie's own API. */
record OtherEngine(Nessie nessie, Path warehouse) {
  static final Schema ID_AND_NAME =
      new Schema(
          Types.NestedField.required(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "name", Types.StringType.get()));

  /** It shares the test's client, so it is not to be closed. */
  NessieCatalog catalog(String ref) {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    // Cached, it would be the whole JVM's local file system, and no later test could start HDFS.
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    NessieCatalog catalog = new NessieCatalog();
    catalog.initialize(
        "other",
        new NessieIcebergClient(nessie.api(), ref, null, Map.of("user", "other")),
        new HadoopFileIO(hadoop),
        Map.of("warehouse", "file:" + warehouse));
    return catalog;
  }

  Table table(String ref, String name) {
    return catalog(ref).loadTable(TableIdentifier.parse(name));
  }

  Table create(String ref, String name, Object... row) throws IOException {
    catalog(ref).createTable(TableIdentifier.parse(name), ID_AND_NAME);
    append(ref, name, row);
    return table(ref, name);
  }

  void append(String ref, String name, Object... values) throws IOException {
    Table table = table(ref, name);
    Record row = GenericRecord.create(table.schema());
    IntStream.range(0, values.length).forEach(i -> row.set(i, values[i]));
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(row);
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  /** Each row as its values joined by {@code |}, sorted. */
  List<String> rows(String ref, String name) throws IOException {
    List<String> lines = new ArrayList<>();
    Table table = table(ref, name);
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      for (Record row : rows) {
        lines.add(
            IntStream.range(0, table.schema().columns().size())
                .mapToObj(i -> String.valueOf(row.get(i)))
                .collect(Collectors.joining("|")));
      }
    }
    return lines.stream().sorted().toList();
  }

  Branch branch(String name) throws IOException {
    return (Branch) nessie.api().getReference().refName(name).get();
  }

  void merge(String source, String target) throws IOException {
    nessie.api().mergeRefIntoBranch().fromRef(branch(source)).branch(branch(target)).merge();
  }

  /** Copies the source's last commit. */
  void transplant(String source, String target) throws IOException {
    nessie
        .api()
        .transplantCommitsIntoBranch()
        .fromRefName(source)
        .hashesToTransplant(List.of(branch(source).getHash()))
        .branch(branch(target))
        .transplant();
  }

  List<String> keys(String ref) throws IOException {
    return nessie.api().getEntries().refName(ref).stream()
        .map(entry -> entry.getName().toCanonicalString())
        .sorted()
        .toList();
  }
}

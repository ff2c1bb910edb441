package dev.anabranch.sqllogic.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.SnapshotUtil;

/** What other engines do through Iceberg's library, to a table whose first column is an INT. */
public final class EngineCalls {
  private EngineCalls() {}

  /** A data file with one row, where the table says that it belongs. */
  public static DataFile write(Table table, int value) throws IOException {
    return write(
        table, value, table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  static DataFile write(Table table, int value, String location) throws IOException {
    Record row = GenericRecord.create(table.schema());
    row.set(0, value);
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(row);
    }
    return writer.toDataFile();
  }

  /** The first column of the scan's data files, sorted. As in a stream, no delete is applied. */
  public static List<Integer> read(Table table, Scan<?, FileScanTask, ?> scan) throws IOException {
    List<Integer> values = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        try (CloseableIterable<Record> rows =
            Parquet.read(table.io().newInputFile(task.file().location()))
                .project(table.schema())
                .createReaderFunc(file -> GenericParquetReaders.buildReader(table.schema(), file))
                .build()) {
          rows.forEach(row -> values.add(row.get(0, Integer.class)));
        }
      }
    }
    return values.stream().sorted().toList();
  }

  /** The harshest orphan sweep: it deletes all that is below the table's location. */
  public static void sweep(Table table) throws IOException {
    Path location = Path.of(table.location());
    if (Files.exists(location)) {
      try (Stream<Path> files = Files.walk(location)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** The summary in which a sink finds its marker: the nearest that has its keys and its name. */
  public static Map<String, String> lastSummaryOf(Table table, Map<String, String> marker) {
    String query = "spark.sql.streaming.queryId";
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      Map<String, String> summary = snapshot.summary();
      if (summary.keySet().containsAll(marker.keySet())
          && Objects.equals(summary.get(query), marker.get(query))) {
        return summary;
      }
    }
    return Map.of();
  }
}

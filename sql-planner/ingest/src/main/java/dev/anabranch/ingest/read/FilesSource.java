package dev.anabranch.ingest.read;

import dev.anabranch.ingest.file.FileOutcome;
import dev.anabranch.ingest.file.FilesScan;
import dev.anabranch.ingest.file.FolderColumns;
import dev.anabranch.ingest.file.ReadSpec;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadOutcome;
import dev.anabranch.ingest.row.Rejections;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The files of a table function, whose values are converted as in a load.
 *
 * @param folderOnly the columns that come only from folder names; filters on them prune files
 */
record FilesSource(
    String name,
    ReadSpec reading,
    Set<String> folderOnly,
    Supplier<ObjectStore> stores,
    List<ObjectStore.Listed> files)
    implements RowSource {

  @Override
  public List<Field> fields() {
    return RowBatch.fieldsOf(reading.columns());
  }

  @Override
  public int hiddenFields() {
    return reading.withFileName() ? 1 : 0;
  }

  @Override
  public double estimatedRows() {
    return FilesScan.estimatedRows(files.stream().mapToDouble(ObjectStore.Listed::size).sum());
  }

  @Override
  public Scan scan(ScanRequest request) {
    List<LoadColumn> columns =
        new ArrayList<>(reading.columns().stream().map(LoadColumn::unread).toList());
    request.fields().forEach(field -> columns.set(field, reading.columns().get(field)));
    RangeFilter filter = RangeFilter.of(request.pruning(), fields());
    ObjectStore store = stores.get();
    try {
      List<FileOutcome> wanted =
          files.stream()
              .map(listed -> new ExternalFile(store, listed))
              .filter(file -> filter.mayMatch(field -> rangeOf(field, file.location())))
              .map(file -> new FileOutcome(file, LoadOutcome.Tolerance.NOTHING, Rejections.first()))
              .toList();
      return new FilesScan(
          wanted,
          reading.with(columns, reading.notes()),
          request,
          () -> {
            store.close();
            reading.notes().finish(columns, wanted.stream().allMatch(FileOutcome::wasReadToItsEnd));
          });
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private ValueRange rangeOf(int field, String location) {
    LoadColumn column = reading.columns().get(field);
    if (!folderOnly.contains(column.name())) {
      return ValueRange.UNKNOWN;
    }
    return ValueRange.constant(
        column.type(),
        FolderColumns.of(location, reading.format())
            .value(column.name(), column, reading.evaluation().zone()));
  }
}

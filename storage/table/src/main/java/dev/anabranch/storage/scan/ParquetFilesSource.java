package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.Overlap;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.type.Field;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The rows of Parquet files that belong to no table, in the order of their names. The first file
 * gives the columns. Such files can change, so nothing of them outlives this object.
 */
public final class ParquetFilesSource implements RowSource {
  private final String pattern;
  private final Supplier<ObjectStore> stores;
  private final List<LooseFile> files;
  private final List<Field> columns;
  private final Map<Integer, FieldEstimate> estimates = new ConcurrentHashMap<>();

  private ParquetFilesSource(String pattern, Supplier<ObjectStore> stores, List<LooseFile> files) {
    this.pattern = pattern;
    this.stores = stores;
    this.files = files;
    this.columns = files.get(0).columns();
  }

  /** Finds the files that a path, a folder or a glob names, and reads their footers. */
  public static RowSource open(String pattern, Settings settings) {
    String folder;
    List<LooseFile> files;
    try (ExternalFiles found = ExternalFiles.find(pattern, settings)) {
      folder = found.glob().folder();
      files =
          Overlap.readAll(
              found.store().root(),
              found.files(),
              file -> LooseFile.read(file.store(), file.listed()));
    }
    if (files.isEmpty()) {
      throw SqlState.MISSING_FILE.error("No file matches '%s'.", pattern);
    }
    LooseFile first = files.get(0);
    for (LooseFile file : files) {
      if (file.footer().columns().size() != first.footer().columns().size()) {
        throw SqlState.TYPE_MISMATCH.error(
            "The Parquet files %s and %s have different columns. Read them apart.",
            first.location(), file.location());
      }
    }
    return new ParquetFilesSource(pattern, () -> ObjectStores.open(folder, settings), files);
  }

  @Override
  public String name() {
    return pattern;
  }

  @Override
  public List<Field> fields() {
    return columns;
  }

  @Override
  public double estimatedRows() {
    return files.stream().mapToDouble(file -> file.footer().rows()).sum();
  }

  @Override
  public FieldEstimate estimate(int field) {
    return estimates.computeIfAbsent(field, key -> estimate(columns.get(key)));
  }

  private FieldEstimate estimate(Field column) {
    if (column.type().kind().isNested()) {
      return FieldEstimate.UNKNOWN;
    }
    ColumnEstimator estimator = new ColumnEstimator(column.type());
    try (ObjectStore store = stores.get()) {
      for (LooseFile file : files) {
        Projection projection = file.project(column);
        for (RowGroup group : file.footer().rowGroups()) {
          estimator.add(
              ValueRange.of(group, projection), group.rows(), group.summary(projection).nulls());
        }
      }
      LooseFile largest = Collections.max(files, Comparator.comparingLong(LooseFile::size));
      return estimator.finish(
          estimatedRows(), ColumnSample.of(largest.scanFile(store, List.of(column)), column));
    } catch (AnabranchException leftToTheScan) {
      return FieldEstimate.UNKNOWN;
    }
  }

  @Override
  public Scan scan(ScanRequest request) {
    RangeFilter filter = RangeFilter.of(request.pruning(), columns);
    request.counters().addRead(ScanCounters.Unit.FILES, files.size());
    ObjectStore store = stores.get();
    return new FileScan(
        files.stream().map(file -> file.scanFile(store, columns)).toList(),
        new ScanJob(request, columns.size(), filter, new ColumnCache(0)),
        store.root(),
        store::close);
  }
}

package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.estimate.ColumnEstimator;
import dev.anabranch.storage.scan.estimate.ColumnSample;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.scan.morsel.ScanJob;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of Parquet files that belong to no table, in the order of their names. Such files can
 * change, so nothing of them outlives this object.
 */
public final class ParquetFilesSource implements RowSource {
  /** Gives the value of a column in the rows of a file that lacks it. */
  public interface Constants {
    @Nullable Object of(String location, Field column);
  }

  private final String pattern;
  private final Supplier<ObjectStore> stores;
  private final List<LooseFile> files;
  private final List<Field> columns;
  private final int hiddenFields;
  private final Constants absent;
  private final Map<Integer, FieldEstimate> estimates = new ConcurrentHashMap<>();

  /** The files must be {@link ParquetFiles#areStoredAs stored as} the columns. */
  public ParquetFilesSource(
      String pattern,
      Supplier<ObjectStore> stores,
      ParquetFiles files,
      List<Field> columns,
      int hiddenFields,
      Constants absent) {
    this.pattern = pattern;
    this.stores = stores;
    this.files = files.files();
    this.columns = columns;
    this.hiddenFields = hiddenFields;
    this.absent = absent;
  }

  @Override
  public int hiddenFields() {
    return hiddenFields;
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
        Projection projection = file.project(column, absent);
        for (RowGroup group : file.footer().rowGroups()) {
          estimator.add(
              ValueRange.of(group, projection), group.rows(), group.summary(projection).nulls());
        }
      }
      LooseFile largest = Collections.max(files, Comparator.comparingLong(LooseFile::size));
      return estimator.finish(
          estimatedRows(),
          ColumnSample.of(largest.scanFile(store, List.of(column), absent), column));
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
        files.stream().map(file -> file.scanFile(store, columns, absent)).toList(),
        new ScanJob(request, columns.size(), filter, new ColumnCache(0)),
        store.isRemote(),
        store::close);
  }
}

package dev.anabranch.storage.scan.estimate;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Estimates from a few of a table's manifests, and from a sample of its largest file among them.
 */
public record TableEstimates(Manifests manifests, FileOpener files, MetadataCache cache) {
  private static final int MAX_FILES = 384;
  private static final int MAX_MANIFESTS = 16;

  /** Below this, a poor plan costs less than opening a file for a sample. */
  private static final long MIN_ROWS_TO_SAMPLE = 4;

  private record SampleKey(String location, int fieldId)
      implements MetadataCache.Key<ColumnSample> {}

  public double rows() {
    double rows = 0;
    for (ManifestFile manifest : manifests.ofData()) {
      rows +=
          manifest.addedRowsCount() == null || manifest.existingRowsCount() == null
              ? manifests.dataFiles(manifest).stream().mapToDouble(DataFile::recordCount).sum()
              : declaredRows(manifest);
    }
    double deleted = manifests.ofDeletes().stream().mapToDouble(TableEstimates::declaredRows).sum();
    return Math.max(Math.min(1, rows), rows - deleted);
  }

  private static double declaredRows(ManifestFile manifest) {
    return orZero(manifest.addedRowsCount()) + orZero(manifest.existingRowsCount());
  }

  private static double orZero(Long count) {
    return count == null ? 0 : count.doubleValue();
  }

  /** A {@code unique} column needs no sample. */
  public FieldEstimate of(NestedField field, Field column, double rows, boolean unique) {
    ColumnEstimator estimator = new ColumnEstimator(column.type());
    List<DataFile> some = someFiles();
    for (DataFile file : some) {
      Map<Integer, Long> nulls = file.nullValueCounts();
      estimator.add(
          ValueRange.of(file, field.fieldId(), column.type()),
          file.recordCount(),
          nulls == null ? -1 : nulls.getOrDefault(field.fieldId(), -1L));
    }
    if (unique) {
      return estimator.finish(rows, ColumnSample.ALL_DISTINCT);
    }
    ColumnSample sample =
        some.stream()
            .filter(file -> file.format() == FileFormat.PARQUET)
            .max(Comparator.comparingLong(DataFile::recordCount))
            .filter(file -> file.recordCount() >= MIN_ROWS_TO_SAMPLE)
            .map(file -> sample(file, field, column))
            .orElse(ColumnSample.NONE);
    return estimator.finish(rows, sample);
  }

  /** The first and the last manifest come first, as they tend to hold the extremes. */
  private List<DataFile> someFiles() {
    List<ManifestFile> all = manifests.ofData();
    List<ManifestFile> chosen = new ArrayList<>();
    long files = 0;
    for (int i = 0; i < Math.min(all.size(), MAX_MANIFESTS) && files < MAX_FILES; i++) {
      ManifestFile manifest = all.get(i % 2 == 0 ? i / 2 : all.size() - 1 - i / 2);
      chosen.add(manifest);
      files += Math.max(0, Manifests.fileCount(manifest));
    }
    List<DataFile> some = new ArrayList<>();
    manifests.forEachDataFiles(chosen, some::addAll);
    return some;
  }

  private ColumnSample sample(DataFile file, NestedField field, Field column) {
    return cache.get(
        new SampleKey(file.location(), field.fieldId()),
        () ->
            ColumnSample.of(
                files.scanFile(file, List.of(field), List.of(column), () -> null), column),
        sample -> 0);
  }
}

package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.prune.PartitionFilter;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;

/**
 * Prunes one scan's manifests by their partitions, and its files by their partitions and bounds.
 */
final class FilePlanner {
  private final Manifests manifests;
  private final Schema schema;
  private final List<Field> columns;
  private final RangeFilter filter;
  private final ScanCounters counters;
  private final Cancellation cancellation;
  private final Map<Integer, PartitionFilter> bySpec = new HashMap<>();

  FilePlanner(
      Manifests manifests,
      Schema schema,
      List<Field> columns,
      RangeFilter filter,
      ScanCounters counters,
      Cancellation cancellation) {
    this.manifests = manifests;
    this.schema = schema;
    this.columns = columns;
    this.filter = filter;
    this.counters = counters;
    this.cancellation = cancellation;
  }

  RangeFilter filter() {
    return filter;
  }

  /** The files to read, oldest first, so that rows tend to come in the order of their inserts. */
  List<DataFile> plan() {
    List<DataFile> kept = new ArrayList<>();
    for (ManifestFile manifest : manifests.ofData()) {
      cancellation.check();
      if (partitions(manifest.partitionSpecId()).mayMatch(manifest)) {
        counters.addRead(Unit.MANIFESTS, 1);
        manifests.dataFiles(manifest).stream().filter(this::keeps).forEach(kept::add);
      } else {
        counters.addSkipped(Unit.MANIFESTS, 1);
        counters.addSkipped(Unit.FILES, Math.max(0, Manifests.fileCount(manifest)));
      }
    }
    kept.sort(Comparator.comparingLong(DeleteIndex::sequenceNumber));
    return kept;
  }

  boolean keeps(DataFile file) {
    boolean kept =
        partitions(file.specId()).mayMatch(file.partition())
            && filter.mayMatch(field -> range(file, field));
    if (kept) {
      counters.addRead(Unit.FILES, 1);
    } else {
      counters.addSkipped(Unit.FILES, 1);
      counters.addSkipped(Unit.BYTES, file.fileSizeInBytes());
    }
    return kept;
  }

  private ValueRange range(DataFile file, int field) {
    return field < columns.size()
        ? ValueRange.of(file, schema.columns().get(field).fieldId(), columns.get(field).type())
        : ValueRange.UNKNOWN;
  }

  private PartitionFilter partitions(int specId) {
    return bySpec.computeIfAbsent(
        specId, id -> new PartitionFilter(filter, schema, manifests.spec(id)));
  }
}

package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.prune.ManifestBounds;
import dev.anabranch.storage.scan.prune.PartitionFilter;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;

/** Prunes one scan's manifests, and then their files, by their partitions and bounds. */
final class FilePlanner {
  /** With fewer manifests, reading their bounds would cost as many requests as it saves. */
  private static final int FEWEST_TO_PRUNE_BY_BOUNDS = 3;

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

  /** The files to read, oldest first, so that rows tend to come in the order of their inserts. */
  List<DataFile> plan() {
    List<ManifestFile> wanted =
        keep(
            manifests.ofData(),
            manifest -> partitions(manifest.partitionSpecId()).mayMatch(manifest));
    if (!filter.equals(RangeFilter.KEEP_ALL)
        && wanted.stream().filter(ManifestBounds::areKeptFor).count()
            >= FEWEST_TO_PRUNE_BY_BOUNDS) {
      ManifestBounds bounds = manifests.bounds();
      wanted = keep(wanted, manifest -> filter.mayMatch(field -> range(bounds, manifest, field)));
    }
    counters.addRead(Unit.MANIFESTS, wanted.size());
    List<DataFile> kept = new ArrayList<>();
    manifests.forEachDataFiles(
        wanted,
        files -> {
          cancellation.check();
          files.stream().filter(this::keeps).forEach(kept::add);
        });
    kept.sort(Comparator.comparingLong(DeleteIndex::sequenceNumber));
    return kept;
  }

  private List<ManifestFile> keep(List<ManifestFile> some, Predicate<ManifestFile> mayMatch) {
    List<ManifestFile> kept = new ArrayList<>();
    for (ManifestFile manifest : some) {
      if (mayMatch.test(manifest)) {
        kept.add(manifest);
      } else {
        counters.addSkipped(Unit.MANIFESTS, 1);
        counters.addSkipped(Unit.FILES, Math.max(0, Manifests.fileCount(manifest)));
      }
    }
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
        : field == columns.size()
            ? ValueRange.constant(DataType.VARCHAR, file.location())
            : ValueRange.UNKNOWN;
  }

  private ValueRange range(ManifestBounds bounds, ManifestFile manifest, int field) {
    return field < columns.size()
        ? bounds.range(manifest, schema.columns().get(field).fieldId(), columns.get(field).type())
        : ValueRange.UNKNOWN;
  }

  private PartitionFilter partitions(int specId) {
    return bySpec.computeIfAbsent(
        specId, id -> new PartitionFilter(filter, schema, manifests.spec(id)));
  }
}

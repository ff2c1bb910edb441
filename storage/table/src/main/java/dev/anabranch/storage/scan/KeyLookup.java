package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.scan.key.KeyContext;
import dev.anabranch.storage.scan.key.KeyProbe;
import dev.anabranch.storage.scan.key.KeyedFiles;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Serves the scans of one snapshot whose conditions fix a key. The snapshot's files are listed once
 * and cached, so that a look-up reads no manifest and builds no plan.
 */
record KeyLookup(
    TableSource source, @Nullable Snapshot snapshot, MetadataCache cache, KeyContext context) {
  /** With more files, pruning manifests is quicker than testing each file's bounds. */
  private static final int MAX_LISTED_FILES = 1024;

  // The manifests' entries, which the list keeps alive, and its own objects.
  private static final long BYTES_PER_FILE = 2000;
  private static final long BYTES_PER_COLUMN = 600;

  /**
   * A snapshot's files.
   *
   * @param files null if they are too many, or may be overwritten, so that each scan must plan
   * @param prunes whether there is more to prune them by than the key's bounds
   */
  private record Listing(@Nullable KeyedFiles files, int manifests, boolean prunes) {}

  /** Only the location is hashed, since schemas are slow to hash and seldom differ. */
  private record ListingKey(
      String manifestList,
      List<NestedField> fields,
      List<Field> columns,
      @Nullable String nameMapping)
      implements MetadataCache.Key<Listing> {
    @Override
    public int hashCode() {
      return manifestList.hashCode();
    }
  }

  /** Null where an ordinary scan is the better way, or the only one. */
  @Nullable Scan scan(KeyProbe probe, ScanRequest request, KeyedFiles.Removals removals) {
    if (snapshot == null) {
      return KeyedFiles.NONE.scan(probe, file -> true, removals, request, context);
    }
    Listing listing = listing(snapshot);
    if (listing.files() == null) {
      return planAndScan(probe, request, removals);
    }
    Predicate<DataFile> wanted =
        listing.prunes()
            ? source.planner(request.pruning(), new ScanCounters(), request.cancellation())::keeps
            : file -> true;
    Scan scan = listing.files().scan(probe, wanted, removals, request, context);
    if (scan != null) {
      request.counters().addRead(Unit.MANIFESTS, listing.manifests());
    }
    return scan;
  }

  private @Nullable Scan planAndScan(
      KeyProbe probe, ScanRequest request, KeyedFiles.Removals removals) {
    ScanCounters planned = new ScanCounters();
    List<LiveFile> files = source.snapshotFiles(request.pruning(), planned, request.cancellation());
    Scan scan = keyed(files).scan(probe, file -> true, removals, request, context);
    if (scan != null) {
      request.counters().addRead(Unit.MANIFESTS, planned.read(Unit.MANIFESTS));
      for (Unit unit : Unit.values()) {
        request.counters().addSkipped(unit, planned.skipped(unit));
      }
    }
    return scan;
  }

  private Listing listing(Snapshot state) {
    String list = state.manifestListLocation();
    if (list == null) {
      return new Listing(null, 0, true);
    }
    ListingKey key =
        new ListingKey(list, context.schema().columns(), context.columns(), nameMapping());
    Listing known = cache.find(key);
    if (known == null) {
      known = context.io().isOutside(list) ? new Listing(null, 0, true) : list();
      int files = known.files() == null ? 0 : known.files().size();
      cache.put(
          key, known, (files + 1) * (BYTES_PER_FILE + BYTES_PER_COLUMN * context.columns().size()));
    }
    return known;
  }

  private Listing list() {
    Manifests manifests = source.manifests();
    List<ManifestFile> data = manifests.ofData();
    if (data.stream().anyMatch(manifest -> Manifests.fileCount(manifest) < 0)
        || data.stream().mapToLong(Manifests::fileCount).sum() > MAX_LISTED_FILES) {
      return new Listing(null, 0, true);
    }
    List<LiveFile> files =
        source.snapshotFiles(Pruning.KEEP_ALL, new ScanCounters(), context.cancellation());
    boolean outside =
        context.io().hasPinned()
            || files.stream()
                .<ContentFile<?>>flatMap(
                    live -> Stream.concat(Stream.of(live.file()), live.deletes().stream()))
                .anyMatch(file -> context.io().isOutside(file.location()));
    boolean partitioned =
        data.stream()
            .anyMatch(manifest -> manifests.spec(manifest.partitionSpecId()).isPartitioned());
    return new Listing(
        outside ? null : keyed(files), data.size(), partitioned || nameMapping() != null);
  }

  private KeyedFiles keyed(List<LiveFile> files) {
    // Under a name mapping, only the planner knows which bounds still hold.
    return new KeyedFiles(files, context.columns().size(), nameMapping() == null);
  }

  private @Nullable String nameMapping() {
    return context.table().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
  }
}

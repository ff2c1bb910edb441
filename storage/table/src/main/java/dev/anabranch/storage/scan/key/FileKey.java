package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.CacheSlot;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.CancellableLock;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.prune.ValueRange;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** One key in one data file: its bounds, and the way to its index. Threads share it. */
final class FileKey {
  /** Smaller indexes are built by whoever needs them, rather than waited for. */
  private static final int MIN_ROWS_TO_LOCK = 1 << 16;

  /** Where a larger share of a file's rows matches, a scan finds them sooner. */
  private static final int MAX_MATCHING_SHARE = 8;

  private static final int MAX_MATCHES = 1 << 16;

  private record IndexKey(FileOpener.Identity file, List<NestedField> fields, boolean declared)
      implements MetadataCache.Key<FileIndex> {}

  private record Named(IndexKey name, CacheSlot<FileIndex> slot) {}

  private final KeyedFile file;
  private final TableKey key;
  private final ValueRange[] ranges;
  private final long maxMatches;
  private final CancellableLock loading = new CancellableLock();
  private volatile @Nullable Named index;

  /** {@code bounded} tells whether the manifest's bounds can be trusted. */
  FileKey(KeyedFile file, TableKey key, KeyContext context, boolean bounded) {
    this.file = file;
    this.key = key;
    this.ranges = new ValueRange[bounded ? key.positions().size() : 0];
    for (int part = 0; part < ranges.length; part++) {
      int column = key.positions().get(part);
      ranges[part] =
          ValueRange.of(
              file.file(),
              context.schema().columns().get(column).fieldId(),
              context.columns().get(column).type());
    }
    this.maxMatches =
        Math.min(
            MAX_MATCHES,
            Math.max(RowFetch.MAX_ROWS, file.file().recordCount() / MAX_MATCHING_SHARE));
  }

  KeyedFile file() {
    return file;
  }

  /** False only if the file's bounds rule out all of the probe's values. */
  boolean mayHold(KeyProbe probe) {
    for (int value = 0; value < probe.size(); value++) {
      if (probe.isWithin(value, ranges)) {
        return true;
      }
    }
    return false;
  }

  /** The entries of all its rows, if they are in memory in one piece. */
  long @Nullable [] cachedEntries() {
    Named named = index;
    return named != null && named.slot().find() instanceof ZonedIndex zoned
        ? zoned.cachedEntries()
        : null;
  }

  /** Null if that would take more than is in memory. */
  @Nullable Positions findCached(KeyProbe probe, KeyContext context) {
    FileIndex known = index(context).slot().find();
    return known == null ? null : find(known, probe, null);
  }

  /** Null if the file can have no index just now. */
  @Nullable Positions load(KeyProbe probe, KeyContext context, boolean hasRoom) {
    if (!IndexLoader.isIndexable(file.file())) {
      return null;
    }
    Named named = index(context);
    FileIndex known = named.slot().find();
    boolean locks =
        file.file().recordCount() >= MIN_ROWS_TO_LOCK && !(known instanceof StoredIndex);
    if (locks) {
      loading.lock(context.cancellation());
    }
    try (IndexLoader loader = new IndexLoader(file.file(), key, context, hasRoom)) {
      known = named.slot().find();
      if (known == null) {
        known = named.slot().put(loader.open(named.name()));
      }
      Positions found = find(known, probe, loader);
      return found == null && known instanceof StoredIndex
          ? find(named.slot().put(loader.rebuild(named.name())), probe, loader)
          : found;
    } finally {
      if (locks) {
        loading.unlock();
      }
    }
  }

  private @Nullable Positions find(FileIndex known, KeyProbe probe, @Nullable IndexLoader loader) {
    Positions found = new Positions(maxMatches + probe.size());
    for (int value = 0; value < probe.size() && !found.overflows(); value++) {
      // A single value has passed mayHold.
      if ((probe.size() == 1 || probe.isWithin(value, ranges))
          && !known.find(probe, value, found, loader)) {
        return null;
      }
    }
    return found;
  }

  /** Made late, since an outside file's identity takes a request. */
  private Named index(KeyContext context) {
    Named known = index;
    if (known == null) {
      IndexKey name =
          new IndexKey(
              context.files().identityOf(file.file()),
              key.of(context.schema().columns()),
              key.declared());
      known = new Named(name, new CacheSlot<>(context.indexes(), name, FileIndex::heapBytes));
      index = known;
    }
    return known;
  }
}

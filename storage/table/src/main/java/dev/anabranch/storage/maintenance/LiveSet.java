package dev.anabranch.storage.maintenance;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.stream.SnapshotRetention;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.tail.Tail;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;

/** The mark phase of a vacuum: the files, tails and flushes that the retained commits need. */
final class LiveSet {
  private final Tables tables;
  private final long horizon;
  private final ReachableFiles files;

  /** Apart from the others, since an earlier vacuum may have left some of them incomplete. */
  private final ReachableFiles asked;

  private boolean keepsAsked;

  private final Set<String> openedMetadata = ConcurrentHashMap.newKeySet();
  private final Set<Hash> packed = ConcurrentHashMap.newKeySet();
  private final Set<String> flushKeys = ConcurrentHashMap.newKeySet();

  /** {@code keepsAsked} is whether to mark the snapshots that {@code history.expire.*} asks for. */
  LiveSet(Tables tables, long horizon, boolean keepsAsked) {
    this(tables, horizon, new MetadataCache("manifests"));
    this.keepsAsked = keepsAsked;
  }

  LiveSet(Tables tables, long horizon, MetadataCache manifests) {
    this.tables = tables;
    this.horizon = horizon;
    this.files = new ReachableFiles(tables.files(), manifests);
    this.asked = new ReachableFiles(tables.files(), manifests);
  }

  /** Any thread may call it. */
  void add(StoredForms forms) {
    TableEntry entry = forms.entry();
    Flush flush = forms.flush();
    if (flush != null) {
      flushKeys.add(Flush.keyOf((MetadataPointer) entry.handle()));
      addMetadata(flush.path(), () -> tables.load(entry, flush));
    }
    if (forms.asWritten()) {
      addMetadata(MetadataPointer.pathOf(entry), () -> tables.load(entry, null));
      Tail node = tables.tails().read(MetadataPointer.tailOf(entry));
      while (!node.isEmpty() && packed.add(new Hash(requireNonNull(node.pointer()).hash()))) {
        node = node.previous();
      }
    }
  }

  /** A later flush or commit may start from a recent flush, even if its own commit has expired. */
  void addIfRecent(Flush flush) {
    if (flush.number() >= horizon) {
      TableEntry plain = TableEntry.blank("", "", "", new MetadataPointer(flush.path()));
      addMetadata(flush.path(), () -> tables.load(plain, null));
    }
  }

  /** Marks the current snapshot, and the older ones begun since the horizon. */
  private void addMetadata(String path, Supplier<VersionedTable> load) {
    if (!openedMetadata.add(path)) {
      return;
    }
    VersionedTable table = load.get();
    files.keys().add(path);
    table.statisticsFiles().forEach(file -> files.add(file.path()));
    table.partitionStatisticsFiles().forEach(file -> files.add(file.path()));
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.equals(table.currentSnapshot()) || WarehouseFiles.beganOf(snapshot) >= horizon) {
        files.add(table, snapshot);
      }
    }
    if (keepsAsked) {
      SnapshotRetention.askedBy(table.properties())
          .kept(table.operations().current())
          .forEach(snapshot -> ExpiredFiles.ignoringMissingFiles(() -> asked.add(table, snapshot)));
    }
  }

  Set<String> files() {
    return files.keys();
  }

  /** A key index lives as long as its data file. */
  boolean hasFile(String key) {
    String file = IndexFile.dataFileOf(key);
    return files.keys().contains(file) || asked.keys().contains(file);
  }

  /** What must stay in log records: tails, each with all its ancestors, and predicates. */
  Set<Hash> packed() {
    return packed;
  }

  boolean hasFlush(String key) {
    return flushKeys.contains(key);
  }
}

package dev.anabranch.storage.remote;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.HashedFile;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.jspecify.annotations.Nullable;

/**
 * Collects what some versions of a table are stored in, and refuses what is not the warehouse's.
 */
final class TableWalk {
  /** A table that reads a file outside its warehouse, as a registered one does. */
  @SuppressWarnings("serial") // It never leaves this package.
  static final class OutsideFile extends RuntimeException {
    OutsideFile(String location) {
      super(location, null, false, false);
    }
  }

  private static final Pattern KEY = Pattern.compile("tables/[0-9a-f]{16}-[^\\\\\\p{Cntrl}]+");
  private static final Pattern STRAY_STEP = Pattern.compile("/[. ]*(/|$)");

  private final Warehouse holder;
  private final Tables tables;
  private final Predicate<String> outsideFiles;
  private final MetadataCache manifests;
  private final List<Cargo> known;
  private final Cargo found = new Cargo();

  /** It does not descend into what is {@code known}, which must be whole. */
  TableWalk(
      Warehouse holder,
      Predicate<String> outsideFiles,
      MetadataCache manifests,
      List<Cargo> known) {
    this.outsideFiles = outsideFiles;
    this.holder = holder;
    this.tables = holder.tables();
    this.manifests = manifests;
    this.known = known;
  }

  Cargo found() {
    return found;
  }

  /** The key of a file that an entry or a flush names. */
  static String requireKey(String key, Warehouse holder) {
    if (!holder.tables().io().folders().isKey(key)) {
      throw new OutsideFile(key);
    }
    if (!KEY.matcher(key).matches() || STRAY_STEP.matcher(key).find()) {
      throw SqlState.DAMAGED_FILE.error(
          "The warehouse at %s is damaged: it names a file whose path leads out of its tables.",
          holder.location());
    }
    return key;
  }

  /** The table as a flush has stored it or, with none, as it was written. */
  VersionedTable addForm(TableEntry entry, @Nullable Flush flush) {
    VersionedTable table = addRoots(entry, flush);
    addSnapshot(table, table.currentSnapshot());
    addTail(table, table.tail());
    // Other engines open these.
    Stream.concat(
            table.statisticsFiles().stream().map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
        .filter(path -> tables.io().owns(path) && tables.io().newInputFile(path).exists())
        .forEach(this::add);
    return table;
  }

  /** As {@link #addForm}, for files that are known to be there: it reads no manifest. */
  void addOutline(TableEntry entry, @Nullable Flush flush) {
    VersionedTable table = addRoots(entry, flush);
    Snapshot current = table.currentSnapshot();
    if (current != null && add(current.manifestListLocation())) {
      current.allManifests(table.io()).forEach(manifest -> add(manifest.path()));
    }
    addNodes(table.tail());
  }

  private VersionedTable addRoots(TableEntry entry, @Nullable Flush flush) {
    String written = requireKey(MetadataPointer.pathOf(entry), holder);
    add(tables.io().locationOf(flush == null ? written : requireKey(flush.path(), holder)));
    if (flush != null && !HashedFile.isHashed(written)) {
      // Another engine's metadata has the table's key.
      add(tables.io().locationOf(written));
    }
    return tables.load(entry, flush);
  }

  /** The rows as they were in the middle of a commit. */
  void addContents(VersionedTable table, ContentsPointer pointer) {
    TableContents contents = table.contentsAt(pointer);
    addSnapshot(table, contents.snapshot());
    addTail(table, contents.tail());
  }

  /**
   * The snapshots before the current one, back to the write with this id.
   *
   * @param inclusive whether to add that too: a flush of it, from which later writes are read
   */
  void addSnapshotsAfter(VersionedTable table, @Nullable Long write, boolean inclusive) {
    Snapshot snapshot = table.currentSnapshot();
    // Damaged metadata could make the parents a ring.
    for (int left = table.operations().current().snapshots().size();
        left > 0 && snapshot != null;
        left--) {
      if (Objects.equals(write, SnapshotIds.of(snapshot))) {
        if (inclusive) {
          addSnapshot(table, snapshot);
        }
        return;
      }
      addSnapshot(table, snapshot);
      snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    }
  }

  private void addTail(VersionedTable table, Tail tail) {
    if (!tail.isEmpty()) {
      addNodes(tail);
      addSnapshot(
          table,
          table.contentsAt(ContentsPointer.ofSnapshot(tail.base().manifestList())).snapshot());
    }
  }

  private void addNodes(Tail tail) {
    Deque<Cargo.Packed> nodes = new ArrayDeque<>();
    for (Tail node = tail; !node.isEmpty() && !isKnown(hashOf(node)); node = node.previous()) {
      Hash parent = node.previous().isEmpty() ? null : hashOf(node.previous());
      nodes.push(new Cargo.Packed(holder, Kind.TAIL, hashOf(node), parent));
    }
    nodes.forEach(found::add);
  }

  private static Hash hashOf(Tail node) {
    return new Hash(requireNonNull(node.pointer()).hash());
  }

  private boolean isKnown(Hash hash) {
    return found.has(hash) || known.stream().anyMatch(cargo -> cargo.has(hash));
  }

  private void addSnapshot(VersionedTable table, @Nullable Snapshot snapshot) {
    if (snapshot == null || !add(snapshot.manifestListLocation())) {
      return;
    }
    // Each path is checked before anything is read from it.
    Set<String> fresh = new HashSet<>();
    for (ManifestFile manifest : snapshot.allManifests(table.io())) {
      if (add(manifest.path())) {
        fresh.add(manifest.path());
      }
    }
    Manifests listed = new Manifests(table, snapshot, manifests);
    listed.forEachDataFiles(
        listed.ofData().stream().filter(manifest -> fresh.contains(manifest.path())).toList(),
        files -> files.forEach(this::add));
    listed
        .deleteFilesIn(
            listed.ofDeletes().stream()
                .filter(manifest -> fresh.contains(manifest.path()))
                .toList())
        .forEach(this::add);
  }

  private void add(ContentFile<?> file) {
    add(file.location(), file.fileSizeInBytes(), file.format() == FileFormat.PARQUET);
  }

  private boolean add(@Nullable String location) {
    return add(location, -1, false);
  }

  /** Returns whether the file is new. */
  private boolean add(@Nullable String location, long size, boolean isParquet) {
    if (location == null || !tables.io().owns(location)) {
      if (location != null && outsideFiles.test(location)) {
        return false;
      }
      throw new OutsideFile(String.valueOf(location));
    }
    String key = requireKey(tables.io().keyOf(location), holder);
    if (found.has(key) || known.stream().anyMatch(cargo -> cargo.has(key))) {
      return false;
    }
    found.add(new Cargo.Stored(holder, key, size, isParquet));
    return true;
  }
}

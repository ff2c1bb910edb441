package dev.anabranch.storage.delta;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The physical diff of two versions of a table: the (data file, position) pairs that are live in
 * only one. Values are not compared, so a row that moved to another file is both removed and added.
 */
public final class TableDelta {
  private record ManifestId(String location, long sequenceNumber) {
    ManifestId(ManifestFile manifest) {
      this(manifest.path(), manifest.sequenceNumber());
    }
  }

  private record DeleteId(String location, @Nullable Long offset) {
    DeleteId(DeleteFile delete) {
      this(delete.location(), delete.contentOffset());
    }
  }

  private final TableSource from;
  private final TableSource to;
  private final List<FileChange> changes;
  private final DeletedRows deletedBefore;
  private final DeletedRows deletedAfter;

  private TableDelta(
      TableSource from, TableSource to, List<FileChange> changes, MemoryBudget memory) {
    this.deletedBefore =
        from.deletedRows(
            changes.stream().map(FileChange::from).filter(Objects::nonNull).toList(), memory);
    this.deletedAfter =
        to.deletedRows(
            changes.stream().map(FileChange::to).filter(Objects::nonNull).toList(), memory);
    this.from = from;
    this.to = to;
    this.changes = changes;
  }

  /**
   * Reads manifests only, and the shared ones only if the deletes differ. The states may be of
   * different branches; each side's rows come under the schema that its source was given.
   *
   * @param memory a statement's, which holds the deletes that are read until it is closed
   */
  public static TableDelta between(TableSource from, TableSource to, MemoryBudget memory) {
    Manifests before = from.manifests();
    Manifests after = to.manifests();
    Map<String, FileChange> changes = new LinkedHashMap<>();
    if (before.areThoseOf(after)) {
      addChangesOfTails(from, to, Set.of(), changes);
      return new TableDelta(from, to, List.copyOf(changes.values()), memory);
    }

    Set<ManifestId> shared = idsOf(before.ofData());
    shared.retainAll(idsOf(after.ofData()));
    shared.removeAll(idsOf(nearOwnDeletes(before, after)));
    shared.removeAll(idsOf(nearOwnDeletes(after, before)));
    Map<String, DataFile> oldFiles = filesOutside(shared, before);
    Map<String, DataFile> newFiles = filesOutside(shared, after);
    Set<String> locations = new LinkedHashSet<>(oldFiles.keySet());
    locations.addAll(newFiles.keySet());
    if (!locations.isEmpty()) {
      DeleteIndex oldDeletes = before.deletesFor(oldFiles.values());
      DeleteIndex newDeletes = after.deletesFor(newFiles.values());
      for (String location : locations) {
        LiveFile old = resolve(oldFiles.get(location), oldDeletes, from);
        LiveFile now = resolve(newFiles.get(location), newDeletes, to);
        addIfChanged(location, old, now, changes);
      }
    }
    addChangesOfTails(from, to, locations, changes);
    return new TableDelta(from, to, List.copyOf(changes.values()), memory);
  }

  /** Compares the segments that only one tail has, and whatever they remove rows from. */
  private static void addChangesOfTails(
      TableSource from, TableSource to, Set<String> compared, Map<String, FileChange> changes) {
    Tail common = from.tail().commonPrefix(to.tail());
    Set<String> older = new HashSet<>();
    Set<String> inFrom = segmentsAfter(common, from, older);
    Set<String> inTo = segmentsAfter(common, to, older);
    // A search for a segment that a tail lacks would go through all of it.
    older.removeIf(
        location ->
            inFrom.contains(location) || inTo.contains(location) || compared.contains(location));
    inFrom.addAll(older);
    inTo.addAll(older);
    Map<String, LiveFile> before = new LinkedHashMap<>();
    from.filesAt(inFrom).forEach(live -> before.put(live.file().location(), live));
    for (LiveFile now : to.filesAt(inTo)) {
      addIfChanged(now.file().location(), before.remove(now.file().location()), now, changes);
    }
    before.forEach((location, old) -> addIfChanged(location, old, null, changes));
  }

  /** The locations of those that add rows. {@code losing} gets all that they remove rows from. */
  private static Set<String> segmentsAfter(Tail prefix, TableSource side, Set<String> losing) {
    Set<String> adding = new HashSet<>();
    for (Segment segment : side.tail().segmentsAfter(prefix)) {
      losing.addAll(segment.removed().keySet());
      if (segment.rows().size() > 0) {
        adding.add(segment.location());
      }
    }
    return adding;
  }

  private static void addIfChanged(
      String location,
      @Nullable LiveFile old,
      @Nullable LiveFile now,
      Map<String, FileChange> changes) {
    if (old == null
        || now == null
        || !old.removed().equals(now.removed())
        || !deletesOf(old).equals(deletesOf(now))) {
      changes.put(location, new FileChange(location, old, now));
    }
  }

  private static Set<ManifestId> idsOf(List<ManifestFile> manifests) {
    return manifests.stream().map(ManifestId::new).collect(Collectors.toCollection(HashSet::new));
  }

  /** The data manifests of {@code side} that may be affected by delete files that only it has. */
  private static List<ManifestFile> nearOwnDeletes(Manifests side, Manifests other) {
    Set<ManifestId> others = idsOf(other.ofDeletes());
    List<ManifestFile> own =
        side.ofDeletes().stream().filter(one -> !others.contains(new ManifestId(one))).toList();
    return side.near(side.deleteFilesIn(own), side.ofData());
  }

  private static Map<String, DataFile> filesOutside(Set<ManifestId> shared, Manifests manifests) {
    Map<String, DataFile> files = new LinkedHashMap<>();
    manifests.forEachDataFiles(
        manifests.ofData().stream().filter(one -> !shared.contains(new ManifestId(one))).toList(),
        some -> some.forEach(file -> files.put(file.location(), file)));
    return files;
  }

  private static @Nullable LiveFile resolve(
      @Nullable DataFile file, DeleteIndex deletes, TableSource source) {
    return file == null ? null : source.withRemoved(deletes.resolve(file));
  }

  private static Set<DeleteId> deletesOf(LiveFile file) {
    return file.deletes().stream().map(DeleteId::new).collect(Collectors.toSet());
  }

  public List<FileChange> changes() {
    return changes;
  }

  /** The positions that are live only in the first state. */
  public RoaringBitmap removedPositions(FileChange change) {
    return liveOnlyIn(deletedBefore, change.from(), deletedAfter, change.to());
  }

  /** The positions that are live only in the second state. */
  public RoaringBitmap addedPositions(FileChange change) {
    return liveOnlyIn(deletedAfter, change.to(), deletedBefore, change.from());
  }

  /** Where both states have the file, its deletes alone give the answer, however large it is. */
  private static RoaringBitmap liveOnlyIn(
      DeletedRows deleted,
      @Nullable LiveFile file,
      DeletedRows otherDeleted,
      @Nullable LiveFile other) {
    if (file == null) {
      return new RoaringBitmap();
    }
    if (other == null) {
      return deleted.kept(file);
    }
    // A tail removes only rows that were live, so delete files that both have need not be read.
    return deletesOf(file).equals(deletesOf(other))
        ? RoaringBitmap.andNot(other.removed(), file.removed())
        : RoaringBitmap.andNot(otherDeleted.of(other), deleted.of(file));
  }

  /** The rows that only the first state has, with its fields. Their estimated count is exact. */
  public RowSource removed() {
    return rows(from, " (removed)", FileChange::from, this::removedPositions);
  }

  /** The rows that only the second state has, with its fields. Their estimated count is exact. */
  public RowSource added() {
    return rows(to, " (added)", FileChange::to, this::addedPositions);
  }

  private RowSource rows(
      TableSource state,
      String suffix,
      Function<FileChange, @Nullable LiveFile> side,
      Function<FileChange, RoaringBitmap> positionsOf) {
    List<FileRows> parts = new ArrayList<>();
    for (FileChange change : changes) {
      LiveFile file = side.apply(change);
      if (file != null) {
        RoaringBitmap positions = positionsOf.apply(change);
        if (!positions.isEmpty()) {
          parts.add(new FileRows(file.file(), positions));
        }
      }
    }
    return state.only(state.name() + suffix, parts);
  }
}

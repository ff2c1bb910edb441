package dev.anabranch.storage.maintenance;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.write.FileCopy;
import dev.anabranch.storage.write.FileWrite;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Stores versions of a table anew, in files that hold only what one of the versions can read.
 * Erased rows go, and so do deleted rows and dropped columns, which may be earlier values of those.
 *
 * <p>Versions with the same columns go on sharing a file that they shared:
 *
 * <pre>
 *  file     rows       main reads   the tag reads
 *  before   a b c d    a b          a b c          b is erased
 *  after    a c        a            a c            main gets a position delete for c
 * </pre>
 *
 * <p>Every version gets new manifests, since the old ones hold the bounds of removed files. What
 * has been written is remembered, so a second call with newer versions does only what is new.
 */
public final class TablePurge {
  private static final int WRITTEN_FORMAT = 2;

  /** A version, and the positions to erase from it, by data file or segment. */
  public record Input(VersionedTable table, Map<String, RoaringBitmap> erased) {}

  /** A data file, as the versions with these columns read it. */
  private record Reading(String location, Map<Integer, String> columns) {}

  private record Copied(Reading reading, RoaringBitmap rows) {}

  /** The rows that a version keeps of a data file. */
  private record Part(DataFile file, Reading reading, RoaringBitmap rows) {}

  /** The same once it is decided. With no copy, the file stays. */
  private record Placed(String location, @Nullable FileCopy copy, RoaringBitmap rows) {}

  /** All that a new metadata file follows from. */
  private record Recipe(
      TableHandle handle, List<Placed> files, Map<String, RoaringBitmap> erased) {}

  private final TableWorkspace workspace;
  private final WriteResources resources;
  private final Map<Copied, FileCopy> copies = new HashMap<>();
  private final Map<Recipe, String> written = new HashMap<>();

  public TablePurge(TableWorkspace workspace, WriteResources resources) {
    this.workspace = workspace;
    this.resources = resources;
  }

  public static boolean canWrite(VersionedTable table) {
    return table.operations().current().formatVersion() == WRITTEN_FORMAT;
  }

  /** The data files that {@link #write} does not copy. */
  public Collection<DataFile> reusedBy(List<Input> versions) {
    List<List<Part>> parts = versions.stream().map(this::partsOf).toList();
    return wholeFiles(versions, parts, neededOf(parts)).values();
  }

  private static Map<Reading, RoaringBitmap> neededOf(List<List<Part>> parts) {
    Map<Reading, RoaringBitmap> needed = new HashMap<>();
    parts.stream()
        .flatMap(List::stream)
        .forEach(
            part ->
                needed
                    .computeIfAbsent(part.reading(), first -> new RoaringBitmap())
                    .or(part.rows()));
    return needed;
  }

  /** By their locations. */
  private static Map<String, DataFile> wholeFiles(
      List<Input> versions, List<List<Part>> parts, Map<Reading, RoaringBitmap> needed) {
    Map<String, DataFile> whole = new HashMap<>();
    for (int i = 0; i < versions.size(); i++) {
      for (Part part : parts.get(i)) {
        if (requireNonNull(needed.get(part.reading())).getLongCardinality()
                == part.file().recordCount()
            && !mayHoldDroppedColumn(part.file(), versions.get(i).table())) {
          whole.put(part.file().location(), part.file());
        }
      }
    }
    return whole;
  }

  /**
   * Returns the path of each version's new metadata file. Nothing is logged. The versions may be
   * read from another warehouse than the workspace's, if that has the files which they reuse.
   */
  public List<String> write(List<Input> versions) {
    List<List<Part>> parts = versions.stream().map(this::partsOf).toList();
    Map<Reading, RoaringBitmap> needed = neededOf(parts);
    Set<String> whole = wholeFiles(versions, parts, needed).keySet();
    List<String> paths = new ArrayList<>();
    for (Input version : versions) {
      List<Part> own = parts.get(paths.size());
      VersionedTable target = workspace.emptied(version.table());
      List<Placed> files = new ArrayList<>();
      for (Part part : own) {
        String location = part.file().location();
        FileCopy copy =
            whole.contains(location)
                ? null
                : copies.computeIfAbsent(
                    new Copied(part.reading(), requireNonNull(needed.get(part.reading()))),
                    wanted ->
                        FileCopy.write(
                            target, version.table(), part.file(), wanted.rows(), resources));
        files.add(new Placed(location, copy, part.rows()));
      }
      Map<String, RoaringBitmap> erased = new HashMap<>();
      version.erased().forEach((location, rows) -> erased.put(location, rows.clone()));
      paths.add(
          written.computeIfAbsent(
              new Recipe(version.table().entry().handle(), files, erased),
              recipe -> store(version, own, files, target)));
    }
    return paths;
  }

  private List<Part> partsOf(Input version) {
    TableSource source = resources.read(version.table());
    List<LiveFile> files = source.files(Pruning.KEEP_ALL);
    Map<Integer, String> columns = new HashMap<>();
    TypeUtil.indexById(version.table().schema().asStruct())
        .forEach(
            (id, field) ->
                columns.put(
                    id,
                    field.isOptional()
                        + " "
                        + (field.type().isPrimitiveType() ? field.type() : field.type().typeId())));
    List<Part> parts = new ArrayList<>();
    try (DeletedRows deleted = source.deletedRows(files, resources.memory())) {
      for (LiveFile live : files) {
        Cancellation.current().check();
        String location = live.file().location();
        RoaringBitmap rows =
            RoaringBitmap.andNot(
                deleted.kept(live), version.erased().getOrDefault(location, new RoaringBitmap()));
        rows.runOptimize();
        if (!rows.isEmpty()) {
          parts.add(new Part(live.file(), new Reading(location, columns), rows));
        }
      }
    }
    return parts;
  }

  /** Only our own writer is sure to list each of a file's columns. */
  private static boolean mayHoldDroppedColumn(DataFile file, VersionedTable table) {
    return (WarehouseFiles.beganOf(file.location()).isPresent() && file.columnSizes() != null)
        ? file.columnSizes().keySet().stream().anyMatch(id -> table.schema().findField(id) == null)
        : !table.entry().droppedFieldIds().isEmpty();
  }

  private String store(Input version, List<Part> parts, List<Placed> files, VersionedTable target) {
    try (FileWrite write = new FileWrite(target, Rewrites.orderOf(target), resources)) {
      for (int i = 0; i < parts.size(); i++) {
        DataFile file = parts.get(i).file();
        RoaringBitmap rows = parts.get(i).rows();
        FileCopy copy = files.get(i).copy();
        if (copy == null) {
          write.add(file, RoaringBitmap.flip(rows, 0, file.recordCount()));
        } else {
          write.add(copy.inPlaceOf(file, target), copy.allBut(rows));
        }
      }
      if (!version.table().tail().isEmpty()) {
        Rewrites.copy(keptInTail(version), target, write.rows(), resources.memory());
      }
      write.label(SnapshotIds.forCopyOf(version.table().contents()));
      write.commit(Map.of());
      String path = MetadataPointer.pathOf(target.save());
      write.keep();
      return path;
    }
  }

  private RowSource keptInTail(Input version) {
    TableSource source = resources.read(version.table());
    Set<String> segments = new HashSet<>();
    source.tail().segmentsAfter(Tail.NONE).stream()
        .filter(segment -> segment.rows().size() > 0)
        .forEach(segment -> segments.add(segment.location()));
    List<TableSource.FileRows> kept = new ArrayList<>();
    for (LiveFile segment : source.filesAt(segments)) {
      RoaringBitmap rows = RoaringBitmap.flip(segment.removed(), 0, segment.file().recordCount());
      rows.andNot(version.erased().getOrDefault(segment.file().location(), new RoaringBitmap()));
      if (!rows.isEmpty()) {
        kept.add(new TableSource.FileRows(segment.file(), rows));
      }
    }
    return source.only(source.name(), kept);
  }
}

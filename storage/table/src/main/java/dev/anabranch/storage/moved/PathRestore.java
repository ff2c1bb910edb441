package dev.anabranch.storage.moved;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Gives an engine's commit, made on local copies, the paths that its files were first written with.
 * A data file thus has one name in every commit and every clone, and diffs, merges and rebases see
 * only what the engine changed.
 *
 * <pre>
 * the table has      the engine read       it wrote               the commit has
 * /old/m1: /old/a    copy of m1: /new/a    copy of m1             /old/m1
 *                                          /new/d: /new/a, row 3  /new/…restored-d: /old/a, row 3
 * </pre>
 */
final class PathRestore {
  private final Warehouse warehouse;
  private final MovedFiles moved;
  private final RootCheck roots;
  private final DeleteRewrite deletes;
  private final TableMetadata base;
  private final long began;

  /**
   * The base's manifests and files, and the engine's once they are done, by {@link #identityOf}.
   */
  private final Map<String, SizedFile> stored = new ConcurrentHashMap<>();

  /** The base's manifests whose files are not in {@link #stored} yet. */
  private final List<ListedManifest> unread = new ArrayList<>();

  /** {@code base} is as the warehouse stores it. */
  PathRestore(Warehouse warehouse, DeleteRewrite deletes, TableMetadata base, long began) {
    this.warehouse = warehouse;
    this.moved = new MovedFiles(warehouse.tables().io());
    this.roots = new RootCheck(warehouse);
    this.deletes = deletes;
    this.base = base;
    this.began = began;
    Snapshot current = base.currentSnapshot();
    if (current != null && !roots.isLocal(current, base)) {
      for (ListedManifest one :
          AvroFile.read(moved.io(), current.manifestListLocation()).manifests()) {
        stored.put(identityOf(one.location()), one.file());
        unread.add(one);
      }
    }
  }

  TableMetadata apply(TableMetadata next) {
    boolean hasMovedFiles = !unread.isEmpty();
    Map<String, String> lists = new HashMap<>();
    for (Snapshot snapshot : next.snapshots()) {
      Snapshot old = base.snapshot(snapshot.snapshotId());
      String list = snapshot.manifestListLocation();
      if (old != null) {
        lists.put(list, old.manifestListLocation());
      } else if (hasMovedFiles) {
        lists.put(list, restoreList(list));
      }
    }
    ObjectNode json = MetadataPaths.withLists(next, list -> lists.getOrDefault(list, list));
    return MetadataJson.parse(json, null);
  }

  /** The same for a file, its copies, and the engine's file that it was restored from. */
  private String identityOf(String location) {
    return moved.io().owns(location)
        ? MovedFiles.engineFileOf(MovedFiles.sourceOf(moved.io().keyOf(location)))
        : location;
  }

  private String restoreList(String location) {
    AvroFile list = AvroFile.read(moved.io(), location);
    Set<String> kept =
        list.manifests().stream().map(one -> identityOf(one.location())).collect(toSet());
    // The files in the engine's manifests are new, or come from those that it has replaced.
    read(one -> !kept.contains(identityOf(one.location())));
    boolean changed = false;
    for (ListedManifest one : list.manifests()) {
      SizedFile known = stored.get(identityOf(one.location()));
      changed |= one.replace(known == null ? restoreManifest(one) : known);
    }
    return changed ? write(location, list.toBytes()).location() : location;
  }

  private SizedFile restoreManifest(ListedManifest listed) {
    requireNoCopy(listed.location());
    AvroFile manifest = AvroFile.read(moved.io(), listed.location());
    if (manifest.files().stream().anyMatch(ListedFile::holdsPositions)) {
      read(one -> !one.holdsDeletes());
    }
    boolean changed = false;
    for (ListedFile file : manifest.files()) {
      changed |=
          file.holdsPositions()
              ? file.replace(restoreDeletes(file), this::firstPathOf)
              : file.moveTo(firstPathOf(file.location()));
    }
    SizedFile restored = changed ? write(listed.location(), manifest.toBytes()) : listed.file();
    stored.put(identityOf(listed.location()), restored);
    return restored;
  }

  private SizedFile restoreDeletes(ListedFile file) {
    SizedFile known = stored.get(identityOf(file.location()));
    if (known != null) {
      return known;
    }
    if (!file.live() || !DeleteRewrite.mayChange(file, this::firstPathOf)) {
      return file.file();
    }
    requireNoCopy(file.location());
    SizedFile restored =
        deletes
            .apply(file, this::firstPathOf)
            .map(bytes -> write(file.location(), bytes))
            .orElse(file.file());
    stored.put(identityOf(file.location()), restored);
    return restored;
  }

  private String firstPathOf(String location) {
    SizedFile known = stored.get(identityOf(location));
    return known == null ? location : known.location();
  }

  private void read(Predicate<ListedManifest> wanted) {
    List<ListedManifest> some = unread.stream().filter(wanted).toList();
    unread.removeIf(wanted);
    warehouse.ioPool().map(some, this::read);
  }

  private boolean read(ListedManifest manifest) {
    boolean matters = manifest.holdsDeletes() || !roots.isLocalManifest(manifest.location());
    if (matters) {
      AvroFile.read(moved.io(), manifest.location()).files().stream()
          .filter(ListedFile::live)
          .forEach(file -> stored.put(identityOf(file.location()), file.file()));
    }
    return matters;
  }

  /** A copy lives only as long as its source, which such a commit would not keep. */
  private static void requireNoCopy(String location) {
    ValidationException.check(
        !MovedFiles.isCopy(location),
        "%s belongs to an older snapshot, which may have been vacuumed. Use Anabranch's ROLLBACK TABLE.",
        location);
  }

  private SizedFile write(String engines, byte[] content) {
    String location = MovedFiles.newRestored(engines, began);
    moved.io().putLast(moved.io().keyOf(location), content);
    return new SizedFile(location, content.length);
  }
}

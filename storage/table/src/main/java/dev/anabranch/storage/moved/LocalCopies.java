package dev.anabranch.storage.moved;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Writes copies of one metadata file and of what it leads to, in which every path is local. Data
 * files are not copied, and snapshot ids and sequence numbers stay.
 *
 * <p>A copy follows from its source and the root alone, like a key index from its data file. So any
 * process may write it, the first one wins, and all states share it. It is written after the copies
 * that it names, so that finding it shows that those exist.
 */
final class LocalCopies {
  private final Warehouse warehouse;
  private final MovedFiles moved;
  private final RootCheck roots;
  private final DeleteRewrite deletes;

  /** What engines get for each manifest, by the location that its copy would have. */
  private final Map<String, SizedFile> manifests = new ConcurrentHashMap<>();

  private final Queue<String> created = new ConcurrentLinkedQueue<>();

  LocalCopies(Warehouse warehouse, DeleteRewrite deletes) {
    this.warehouse = warehouse;
    this.moved = new MovedFiles(warehouse.tables().io());
    this.roots = new RootCheck(warehouse);
    this.deletes = deletes;
  }

  /** Returns the location of the copy. */
  String write(TableMetadata stored) {
    Map<String, String> lists = writeLists(stored);
    String source = stored.metadataFileLocation();
    ObjectNode json = MetadataPaths.withLists(stored, list -> lists.getOrDefault(list, list));
    MetadataPaths.move(json, moved::local);
    return create(source, Json.write(json)).location();
  }

  void discard() {
    created.forEach(warehouse.tables().files()::delete);
  }

  /** An older snapshot whose files are not here names a copy that does not exist. */
  private Map<String, String> writeLists(TableMetadata stored) {
    List<Snapshot> foreign =
        stored.snapshots().stream().filter(one -> !roots.isLocal(one, stored)).toList();
    List<Optional<SizedFile>> found = each(foreign, one -> find(one.manifestListLocation()));
    Map<String, String> lists = new HashMap<>();
    List<Snapshot> lacking = new ArrayList<>();
    String newest = null;
    for (int i = 0; i < foreign.size(); i++) {
      String list = foreign.get(i).manifestListLocation();
      lists.put(list, found.get(i).map(SizedFile::location).orElse(moved.copyOf(list)));
      if (found.get(i).isPresent()) {
        newest = lists.get(list);
      } else {
        lacking.add(foreign.get(i));
      }
    }
    if (newest != null && !lacking.isEmpty()) {
      String known = newest;
      unlessUnreadable(() -> learnFrom(known));
    }
    List<Boolean> here = each(lacking, one -> sizeOf(one.manifestListLocation()).isPresent());
    for (int i = 0; i < lacking.size(); i++) {
      Snapshot snapshot = lacking.get(i);
      if (snapshot.equals(stored.currentSnapshot())) {
        writeList(snapshot.manifestListLocation());
      } else if (here.get(i)) {
        unlessUnreadable(() -> writeList(snapshot.manifestListLocation()));
      }
    }
    return lists;
  }

  /** One read of an earlier list saves a request for each manifest that a later one shares. */
  private void learnFrom(String copiedList) {
    AvroFile.read(moved.io(), copiedList)
        .manifests()
        .forEach(one -> manifests.put(one.location(), one.file()));
  }

  private static void unlessUnreadable(Runnable step) {
    try {
      step.run();
    } catch (AnabranchException e) {
      if (!RootCheck.isUnreadable(e)) {
        throw e;
      }
    }
  }

  private void writeList(String location) {
    AvroFile list = AvroFile.read(moved.io(), location);
    each(list.manifests(), one -> one.replace(manifestFor(one)));
    create(location, list.toBytes());
  }

  private SizedFile manifestFor(ListedManifest listed) {
    String location = listed.location();
    if (!moved.io().owns(location) || (!listed.holdsDeletes() && roots.isLocalManifest(location))) {
      return listed.file();
    }
    String copy = moved.copyOf(location);
    SizedFile known = manifests.get(copy);
    if (known == null) {
      known = find(location).orElseGet(() -> writeManifest(location));
      manifests.put(copy, known);
    }
    return known;
  }

  private SizedFile writeManifest(String location) {
    AvroFile manifest = AvroFile.read(moved.io(), location);
    List<ListedFile> positions = new ArrayList<>();
    for (ListedFile file : manifest.files()) {
      if (file.holdsPositions()) {
        positions.add(file);
      } else {
        file.moveTo(moved.local(file.location()));
      }
    }
    each(positions, file -> file.replace(deletesFor(file), moved::local));
    return create(location, manifest.toBytes());
  }

  private SizedFile deletesFor(ListedFile file) {
    String location = file.location();
    SizedFile unchanged = new SizedFile(moved.local(location), file.file().length());
    if (!moved.io().owns(location) || !DeleteRewrite.mayChange(file, moved::local)) {
      return unchanged;
    }
    try {
      return find(location)
          .or(() -> deletes.apply(file, moved::local).map(bytes -> create(location, bytes)))
          .orElse(unchanged);
    } catch (AnabranchException e) {
      if (file.live() || !RootCheck.isUnreadable(e)) {
        throw e;
      }
      return new SizedFile(moved.copyOf(location), unchanged.length());
    }
  }

  /** A file that was restored at this root has the engine's own for its copy. */
  private Optional<SizedFile> find(String location) {
    String engines = MovedFiles.engineFileOf(location);
    return (engines.equals(location) || moved.isMoved(location)
            ? Optional.<SizedFile>empty()
            : sizeOf(engines))
        .or(() -> sizeOf(moved.copyOf(location)));
  }

  private Optional<SizedFile> sizeOf(String location) {
    return warehouse.tables().files().size(moved.io().keyOf(location)).stream()
        .mapToObj(length -> new SizedFile(location, length))
        .findAny();
  }

  private SizedFile create(String source, byte[] content) {
    Cancellation.current().check();
    String copy = moved.copyOf(source);
    String key = moved.io().keyOf(copy);
    try {
      if (!warehouse.tables().files().createIfAbsent(key, content)) {
        return sizeOf(copy).orElseThrow(() -> StoreErrors.missing(copy));
      }
    } catch (AnabranchException e) {
      // No commit is in doubt.
      throw e.state() == SqlState.OUTCOME_UNKNOWN
          ? SqlState.IO_ERROR.error(e, "Could not write %s. Try again.", copy)
          : e;
    }
    created.add(key);
    return new SizedFile(copy, content.length);
  }

  private <T, R> List<R> each(List<T> items, Function<T, R> step) {
    return warehouse.ioPool().map(items, step);
  }
}

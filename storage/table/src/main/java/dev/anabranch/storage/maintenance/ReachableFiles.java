package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.manifest.Manifests;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;

/**
 * The mark set of a vacuum: the warehouse's own files that are reachable from the snapshots added
 * so far. Thread-safe.
 */
final class ReachableFiles {
  private final WarehouseFiles files;
  private final Set<String> keys = ConcurrentHashMap.newKeySet();
  private final Set<String> opened = ConcurrentHashMap.newKeySet();
  private final MetadataCache cache;

  ReachableFiles(WarehouseFiles files, MetadataCache cache) {
    this.cache = cache;
    this.files = files;
  }

  Set<String> keys() {
    return keys;
  }

  void add(VersionedTable table, Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    if (list != null && !markUnread(list)) {
      return;
    }
    Manifests manifests = new Manifests(table, snapshot, cache);
    for (ManifestFile manifest : manifests.ofData()) {
      if (markUnread(manifest.path())) {
        manifests.dataFiles(manifest).forEach(file -> add(file.location()));
      }
    }
    for (ManifestFile manifest : manifests.ofDeletes()) {
      if (markUnread(manifest.path())) {
        manifests.deleteFiles(manifest).forEach(file -> add(file.location()));
      }
    }
    // Other engines also open the manifests that hold no live file.
    snapshot.allManifests(table.io()).forEach(manifest -> add(manifest.path()));
  }

  void add(String location) {
    files.keyOf(location).ifPresent(key -> keys.addAll(List.of(key, MovedFiles.engineFileOf(key))));
  }

  /** Marks the file, and returns whether it is the warehouse's own and has not been read yet. */
  private boolean markUnread(String location) {
    add(location);
    return files.keyOf(location).filter(opened::add).isPresent();
  }
}

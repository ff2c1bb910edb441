package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.iceberg.OwnFiles;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.manifest.Manifests;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;

/** The warehouse's own files that some snapshots lead to. Any number of threads may add to it. */
final class Reach {
  private final OwnFiles files;
  private final Set<String> keys = ConcurrentHashMap.newKeySet();
  private final Set<String> opened = ConcurrentHashMap.newKeySet();
  private final MetadataCache cache = new MetadataCache("manifests");

  Reach(OwnFiles files) {
    this.files = files;
  }

  Set<String> keys() {
    return keys;
  }

  void add(VersionedTable table, Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    if (list != null && !open(list)) {
      return;
    }
    Manifests manifests = new Manifests(table, snapshot, cache);
    for (ManifestFile manifest : manifests.ofData()) {
      if (open(manifest.path())) {
        manifests.dataFiles(manifest).forEach(file -> add(file.location()));
      }
    }
    for (ManifestFile manifest : manifests.ofDeletes()) {
      if (open(manifest.path())) {
        manifests.deleteFiles(manifest).forEach(file -> add(file.location()));
      }
    }
    // Other engines also open the manifests that hold no live file.
    snapshot.allManifests(table.io()).forEach(manifest -> add(manifest.path()));
  }

  void add(String location) {
    files.keyOf(location).ifPresent(keys::add);
  }

  /** Whether the file is one of ours that is yet to be read. */
  private boolean open(String location) {
    add(location);
    return files.keyOf(location).filter(opened::add).isPresent();
  }
}

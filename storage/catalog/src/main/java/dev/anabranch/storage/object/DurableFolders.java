package dev.anabranch.storage.object;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Creates folders and syncs their entries, so that they survive a power failure. */
final class DurableFolders {
  private final Path root;
  private final Disk disk;
  private final Set<Path> durable = ConcurrentHashMap.newKeySet();

  DurableFolders(Path root, Disk disk) {
    this.root = root;
    this.disk = disk;
  }

  void makeParent(Path file) throws IOException {
    Path folder = file.getParent();
    // The warehouse may have been replaced by a copy that lacks its empty folders.
    if (folder == null || (durable.contains(folder) && Files.isDirectory(folder))) {
      return;
    }
    // A folder below the root may exist and yet not be durable: another writer just made it.
    if (root.startsWith(folder) && Files.isDirectory(folder)) {
      return;
    }
    makeParent(folder);
    Files.createDirectories(folder);
    syncParent(folder);
    durable.add(folder);
  }

  /** Where folders cannot be synced, the sync of a file that was created in one stands for it. */
  void syncParent(Path file) throws IOException {
    disk.syncFolder(requireNonNull(file.getParent()));
  }
}

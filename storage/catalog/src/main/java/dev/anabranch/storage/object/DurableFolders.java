package dev.anabranch.storage.object;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes folders, and the names in them, outlast a loss of power. */
final class DurableFolders {
  /** Windows cannot open a folder to sync it; NTFS journals names by itself. */
  private static final boolean CAN_SYNC = File.separatorChar == '/';

  private final Path root;
  private final Set<Path> durable = ConcurrentHashMap.newKeySet();

  DurableFolders(Path root) {
    this.root = root;
  }

  void makeParent(Path file) throws IOException {
    Path folder = file.getParent();
    if (folder == null || durable.contains(folder)) {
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

  static void syncParent(Path file) throws IOException {
    if (!CAN_SYNC) {
      return;
    }
    // A pending interrupt would close the channel, and leave a finished write in doubt.
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel = FileChannel.open(requireNonNull(file.getParent()))) {
      channel.force(true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}

package dev.anabranch.storage.object;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Watches the real disk store's syncs, and tells what a loss of power could leave. It grants only
 * what POSIX does: a file's sync keeps its bytes, and a folder's sync keeps the names in it.
 */
public final class VolatileDisk {
  private final Path top;
  private final Path root;
  private final Path pins;
  private final Set<Object> pinned = new HashSet<>();
  private final Map<Object, byte[]> syncedBytes = new HashMap<>();
  private final Map<Path, Map<Path, Inode>> syncedNames = new HashMap<>();
  private final List<Map<String, byte[]>> past = new ArrayList<>();
  private Path failing;

  private record Inode(Object id, boolean isFolder) {}

  /** The store's root lies in this empty folder, and does not exist yet. */
  public VolatileDisk(Path folder) throws IOException {
    this.top = Files.createDirectory(folder.resolve("disk"));
    this.root = top.resolve("new/lake");
    this.pins = Files.createDirectory(folder.resolve("pins"));
  }

  public ObjectStore store() {
    return new DiskStore(
        root,
        new Disk() {
          @Override
          void syncFile(Path path, FileDescriptor descriptor) throws IOException {
            synchronized (VolatileDisk.this) {
              past.addAll(remainsNow());
              syncedBytes.put(inodeOf(path).id(), Files.readAllBytes(path));
            }
          }

          @Override
          boolean syncFolder(Path path) throws IOException {
            synchronized (VolatileDisk.this) {
              past.addAll(remainsNow());
              if (path.equals(failing)) {
                throw new IOException("Input/output error");
              }
              syncedNames.put(path, namesIn(path));
              return true;
            }
          }
        });
  }

  /** From now on, each sync of this folder of the store fails. */
  public synchronized void failSyncsOf(String folder) {
    failing = root.resolve(folder);
  }

  /** What could have remained just before each sync since the last call. */
  public synchronized List<Map<String, byte[]>> takePastRemains() {
    List<Map<String, byte[]>> taken = List.copyOf(past);
    past.clear();
    return taken;
  }

  /** The files that remain if the unsynced new names of no folder, the log's or all are kept. */
  public synchronized List<Map<String, byte[]>> remainsNow() throws IOException {
    List<Map<String, byte[]>> remains = new ArrayList<>();
    for (Predicate<Path> lucky :
        List.<Predicate<Path>>of(f -> false, f -> f.startsWith(root.resolve("log")), f -> true)) {
      Map<String, byte[]> files = new TreeMap<>();
      collect(top, lucky, files);
      remains.add(files);
    }
    return remains;
  }

  /** A deletion is taken to reach the disk at once, which is the worse case. */
  private void collect(Path folder, Predicate<Path> lucky, Map<String, byte[]> files)
      throws IOException {
    Map<Path, Inode> now = namesIn(folder);
    Map<Path, Inode> kept = lucky.test(folder) ? now : syncedNames.getOrDefault(folder, Map.of());
    for (Path name : now.keySet()) {
      Inode inode = kept.get(name);
      if (inode != null && inode.isFolder()) {
        collect(name, lucky, files);
      } else if (inode != null) {
        files.put(
            root.relativize(name).toString(), syncedBytes.getOrDefault(inode.id(), new byte[0]));
      }
    }
  }

  private Map<Path, Inode> namesIn(Path folder) throws IOException {
    Map<Path, Inode> names = new HashMap<>();
    try (Stream<Path> children = Files.list(folder)) {
      for (Path child : children.toList()) {
        try {
          names.put(child, inodeOf(child));
        } catch (NoSuchFileException ignored) {
          // Another thread has just renamed or deleted it.
        }
      }
    }
    return names;
  }

  /** A second link keeps a deleted file's inode from being given to a new file. */
  private Inode inodeOf(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (attributes.isRegularFile() && !pinned.contains(attributes.fileKey())) {
      Files.createLink(pins.resolve("" + pinned.size()), path);
      pinned.add(attributes.fileKey());
    }
    return new Inode(attributes.fileKey(), attributes.isDirectory());
  }
}

package dev.anabranch.storage.object;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Objects as files below a folder. Each write syncs the file, and then the folder that names it.
 */
final class DiskStore implements ObjectStore {
  private static final int WRITE_BUFFER_BYTES = 32 * 1024;

  private final Path root;
  private final DiskTree tree;
  private final DurableFolders folders;
  private final Disk disk;

  DiskStore(Path root, Disk disk) {
    this.root = root.toAbsolutePath().normalize();
    this.tree = new DiskTree(this.root);
    this.folders = new DurableFolders(this.root, disk);
    this.disk = disk;
  }

  @Override
  public String root() {
    String text = root.toString().replace(File.separatorChar, '/');
    return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }

  private Path path(String key) {
    return root.resolve(
        ObjectStores.path(StoreErrors.checkKey(key.replace(File.separatorChar, '/'))));
  }

  @Override
  public Optional<byte[]> find(String key) {
    Path path = path(key);
    File file = path.toFile();
    File folder = file.getParentFile();
    // Every statement looks for a log record that is not there, and an exception costs more than
    // these two calls. The second tells a missing file from one that may not be looked at.
    if (!file.exists() && folder != null && folder.canExecute()) {
      return Optional.empty();
    }
    try {
      return Optional.of(disk.read(path));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.of("read", locationOf(key), e);
    }
  }

  @Override
  public Optional<Listed> describe(String key) {
    return tree.describe(path(key));
  }

  @Override
  public Reader open(String key) {
    try {
      return new ChannelReader(FileChannel.open(path(key)), locationOf(key));
    } catch (IOException e) {
      throw StoreErrors.of("read", locationOf(key), e);
    }
  }

  @Override
  public OutputStream create(String key) {
    Path file = path(key);
    try {
      folders.makeParent(file);
      return new SyncedOutput(file, new FileOutputStream(file.toFile()));
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  @Override
  public StagedObject stage(String key) {
    Path file = path(key);
    try {
      folders.makeParent(file);
      return StagedFile.beside(file, disk);
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  @Override
  public void put(String key, byte[] content) {
    Path file = path(key);
    Path staged = stagingPath(file);
    try {
      writeSynced(staged, content);
      disk.rename(staged, file);
      disk.syncNewName(file);
    } catch (IOException e) {
      discard(staged);
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    Path file = path(key);
    Path staged = stagingPath(file);
    try {
      writeSynced(staged, content);
      return link(staged, file, key);
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    } finally {
      discard(staged);
    }
  }

  /** A rename would overwrite; a hard link fails if the name is taken. */
  private boolean link(Path staged, Path file, String key) throws IOException {
    boolean created = true;
    try {
      disk.link(file, staged);
    } catch (IOException e) {
      // Over NFS, a link can be made and yet be reported as failed.
      if (!(e instanceof FileAlreadyExistsException) && Files.notExists(file)) {
        throw explainLink(e);
      }
      created = false;
    }
    try {
      // Sync even if the name was taken: the file may be ours, from a try whose sync failed.
      disk.syncNewName(file);
    } catch (IOException e) {
      // One that we may not open is another user's.
      if (created || !(e instanceof AccessDeniedException)) {
        throw StoreErrors.inDoubt(locationOf(key), e);
      }
    }
    return created;
  }

  /** Each system has other words for a disk without links, and none of them says so. */
  private static IOException explainLink(IOException failure) {
    return failure instanceof FileSystemException refusal
            && refusal.getClass() == FileSystemException.class
        ? new IOException(
            "a hard link could not be made (%s). A warehouse needs a file system that has them, which FAT, exFAT and some network and cloud drives are not"
                .formatted(String.valueOf(refusal.getReason()).strip()),
            failure)
        : failure;
  }

  private static Path stagingPath(Path file) {
    return file.resolveSibling(file.getFileName() + "." + UniqueNames.next() + ".tmp");
  }

  private void writeSynced(Path staged, byte[] content) throws IOException {
    folders.makeParent(staged);
    try (FileOutputStream out = new FileOutputStream(staged.toFile())) {
      out.write(content);
      disk.syncFile(staged, out.getFD());
    }
  }

  /** A staged file that cannot be deleted is harmless, and must not hide the write's outcome. */
  private static void discard(Path staged) {
    staged.toFile().delete();
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return tree.list(path(FolderListing.folderOf(prefix)), prefix);
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    return tree.listFolder(
        path(FolderListing.folderOf(prefix)), key -> key.startsWith(prefix) && wanted.test(key));
  }

  @Override
  public boolean hasFolders() {
    return true;
  }

  @Override
  public void delete(String key) {
    try {
      disk.delete(path(key));
    } catch (IOException e) {
      throw StoreErrors.of("delete", locationOf(key), e);
    }
  }

  private record ChannelReader(FileChannel channel, String location) implements Reader {
    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      ByteBuffer buffer = ByteBuffer.wrap(target, offset, length);
      try {
        while (buffer.hasRemaining()) {
          if (position < 0 || channel.read(buffer, position + buffer.position() - offset) < 0) {
            throw StoreErrors.tooShort(location, position + length);
          }
        }
      } catch (IOException e) {
        throw StoreErrors.of("read", location, e);
      }
    }

    @Override
    public void close() {
      try {
        channel.close();
      } catch (IOException e) {
        throw StoreErrors.of("close", location, e);
      }
    }
  }

  private final class SyncedOutput extends BufferedOutputStream {
    private final Path path;
    private final FileOutputStream file;
    private boolean closed;

    SyncedOutput(Path path, FileOutputStream file) {
      super(file, WRITE_BUFFER_BYTES);
      this.path = path;
      this.file = file;
    }

    @Override
    public void close() throws IOException {
      if (closed) {
        return;
      }
      closed = true;
      try (file) {
        flush();
        disk.syncFile(path, file.getFD());
      }
      folders.syncParent(path);
    }
  }
}

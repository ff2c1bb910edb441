package dev.anabranch.storage.hdfs;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Objects as files below a folder of HDFS. A small object is written aside, and then renamed. */
final class HdfsStore implements ObjectStore {
  /** Hadoop's own defaults wait a quarter of an hour for a name node that does not answer. */
  private static final Map<String, String> PATIENCE =
      Map.of(
          "ipc.client.connect.max.retries", "3",
          "ipc.client.connect.max.retries.on.timeouts", "1",
          "ipc.client.rpc-timeout.ms", "60000",
          // A small file is often closed before the name node hears of its block, and the client
          // then waits 400 ms. Start with a shorter delay. It doubles, so in total these tries
          // still last longer than Hadoop's default five.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10",
          "dfs.client.block.write.locateFollowingBlock.retries", "11");

  private final DistributedFileSystem files;
  private final String root;

  private HdfsStore(DistributedFileSystem files, String root) {
    this.files = files;
    this.root = root;
  }

  /**
   * Opens a private {@code FileSystem}, so closing it cannot break the application's cached one.
   */
  static HdfsStore open(String location, Map<String, String> properties) {
    Configuration configuration = new HdfsConfiguration();
    configuration.setClassLoader(HdfsStore.class.getClassLoader());
    PATIENCE.forEach(
        (key, value) -> {
          String[] sources = configuration.getPropertySources(key);
          if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            configuration.set(key, value);
          }
        });
    properties.forEach(
        (key, value) -> configuration.set(key.substring(key.indexOf('.') + 1), value));
    try {
      Path path = new Path(location);
      URI cluster =
          path.toUri().getAuthority() == null
              ? DistributedFileSystem.getDefaultUri(configuration)
              : path.toUri();
      if (!"hdfs".equalsIgnoreCase(cluster.getScheme())) {
        throw SqlState.INVALID_ARGUMENT.error(
            "%s names no host, and neither does Hadoop's fs.defaultFS. Write"
                + " hdfs://host:port/path, or set hadoop.fs.defaultFS.",
            location);
      }
      DistributedFileSystem files = new DistributedFileSystem();
      files.initialize(cluster, configuration);
      return new HdfsStore(files, files.makeQualified(path).toString().replaceFirst("/$", ""));
    } catch (IOException | IllegalArgumentException e) {
      throw SqlState.IO_ERROR.error(
          e, "Cannot open %s (%s). Check the name node's host and port.", location, e);
    }
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public String root() {
    return root;
  }

  private Path path(String key) {
    Path path = new Path(locationOf(StoreErrors.checkKey(key)));
    if (!DFSUtilClient.isValidName(path.toUri().getPath())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a path that HDFS allows.", locationOf(key));
    }
    return path;
  }

  private static AnabranchException failure(String verb, String location, IOException cause) {
    if (cause instanceof FileNotFoundException) {
      return StoreErrors.missing(location);
    }
    // Some of Hadoop's waits clear the interrupt flag and throw exactly this class. Restore it.
    if (cause.getClass() == InterruptedIOException.class) {
      Thread.currentThread().interrupt();
    }
    return cause instanceof ChecksumException
        ? StoreErrors.damaged(location, "it fails HDFS's checksum")
        : StoreErrors.of(verb, location, cause);
  }

  @Override
  public Optional<byte[]> find(String key) {
    try (InputStream in = files.open(path(key))) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", locationOf(key), e);
    }
  }

  @Override
  public Optional<Listed> describe(String key) {
    try {
      return Optional.of(files.getFileStatus(path(key)))
          .filter(FileStatus::isFile)
          .map(status -> listed(key, status));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", locationOf(key), e);
    }
  }

  @Override
  public Reader open(String key) {
    try {
      return new StreamReader(files.open(path(key)), locationOf(key));
    } catch (IOException e) {
      throw failure("read", locationOf(key), e);
    }
  }

  @Override
  public OutputStream create(String key) {
    try {
      // Without syncBlock, a closed file may be in the data nodes' memory alone.
      return files.createFile(path(key)).recursive().syncBlock().build();
    } catch (IOException e) {
      throw failure("write", locationOf(key), e);
    }
  }

  @Override
  public StagedObject stage(String key) {
    Path target = path(key);
    String staged = FolderListing.folderOf(key) + StagedObject.hiddenName();
    return new StagedFile(files, create(staged), path(staged), target);
  }

  @Override
  public void put(String key, byte[] content) {
    Path staged = writeAside(key, content);
    try {
      files.rename(staged, path(key), Options.Rename.OVERWRITE);
    } catch (IOException e) {
      throw failure("write", locationOf(key), e);
    }
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    Path staged = writeAside(key, content);
    try {
      try {
        files.rename(staged, path(key), Options.Rename.NONE);
        return true;
      } catch (FileAlreadyExistsException e) {
        files.delete(staged, false);
        return false;
      }
    } catch (IOException e) {
      throw StoreErrors.inDoubt(locationOf(key), e);
    }
  }

  private Path writeAside(String key, byte[] content) {
    String staged = key + "." + UUID.randomUUID() + ".tmp";
    try (OutputStream out = create(staged)) {
      out.write(content);
    } catch (IOException e) {
      throw failure("write", locationOf(key), e);
    }
    return path(staged);
  }

  @Override
  public Stream<Listed> list(String prefix) {
    FolderListing listing = listFolder(prefix, key -> true);
    return Stream.concat(
        listing.files().stream(), listing.folders().stream().flatMap(below -> list(below.key())));
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    String folder = FolderListing.folderOf(prefix);
    List<Listed> found = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    for (FileStatus child : children(folder)) {
      String key = folder + child.getPath().getName();
      if (child.isDirectory()) {
        folders.add(key + "/");
      } else {
        found.add(listed(key, child));
      }
    }
    return FolderListing.of(
        prefix, found, folders, key -> key.startsWith(prefix) && wanted.test(key));
  }

  private List<FileStatus> children(String folder) {
    Path path = path(folder);
    try {
      // Asked for the children of a file, Hadoop gives the file itself.
      return Stream.of(files.listStatus(path))
          .filter(child -> child.getPath().depth() > path.depth())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw failure("list", locationOf(folder), e);
    }
  }

  /** The version includes the file id, which changes on overwrite but not on append or truncate. */
  private static Listed listed(String key, FileStatus status) {
    long id = status instanceof HdfsFileStatus own ? own.getFileId() : 0;
    return new Listed(
        key,
        status.getLen(),
        Instant.ofEpochMilli(status.getModificationTime()),
        id + " " + status.getLen() + " " + status.getModificationTime());
  }

  @Override
  public boolean hasFolders() {
    return true;
  }

  @Override
  public void delete(String key) {
    try {
      files.delete(path(key), false);
    } catch (IOException e) {
      throw failure("delete", locationOf(key), e);
    }
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException e) {
      throw StoreErrors.of("close", root, e);
    }
  }

  private record StagedFile(
      DistributedFileSystem files, OutputStream content, Path staged, Path target)
      implements StagedObject {
    @Override
    public void publish() throws IOException {
      content.close();
      files.rename(staged, target, Options.Rename.OVERWRITE);
    }

    @Override
    public void close() {
      // Hadoop's calls fail at once on a thread that a cancel has interrupted.
      boolean interrupted = Thread.interrupted();
      try (content) {
        files.delete(staged, false);
      } catch (IOException ignored) {
        // A hidden file that stays is harmless, and must not hide why the write ended.
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  private record StreamReader(FSDataInputStream in, String location) implements Reader {
    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      try {
        in.readFully(position, target, offset, length);
      } catch (EOFException e) {
        throw StoreErrors.tooShort(location, position + length);
      } catch (IOException e) {
        throw failure("read", location, e);
      }
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw StoreErrors.of("close", location, e);
      }
    }
  }
}

package dev.anabranch.storage.object;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardOpenOption;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** The real file system, seen through rules that refuse what another system would. */
final class ImitatedFileSystem extends FileSystem {
  enum Call {
    READ,
    LINK,
    RENAME,
    DELETE,
    OPEN_TO_SYNC
  }

  interface Rules {
    /** Is given the real path, before the call is made: for a link or a rename, the new name. */
    void check(Call call, Path path) throws IOException;
  }

  private static final FileSystemProvider REAL = FileSystems.getDefault().provider();

  private final String separator;
  private final Rules rules;
  private final Provider provider = new Provider();
  private Path syncedForFolders;

  ImitatedFileSystem(String separator, Rules rules) {
    this.separator = separator;
    this.rules = rules;
  }

  /** From now on, the sync of a folder fails as that of this file does. */
  void syncFoldersLike(Path file) {
    syncedForFolders = file;
  }

  Path wrap(Path real) {
    return (Path)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Path.class}, new View(this, real));
  }

  private static Path real(Path path) {
    return Proxy.isProxyClass(path.getClass())
        ? ((View) Proxy.getInvocationHandler(path)).real()
        : path;
  }

  private record View(ImitatedFileSystem system, Path real) implements InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (method.getName().equals("getFileSystem")) {
        return system;
      }
      Object[] unwrapped =
          Stream.of(arguments == null ? new Object[0] : arguments)
              .map(
                  argument ->
                      argument instanceof Path path ? ImitatedFileSystem.real(path) : argument)
              .toArray();
      try {
        Object result = method.invoke(real, unwrapped);
        return result instanceof Path path ? system.wrap(path) : result;
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  private Path checked(Call call, Path path) throws IOException {
    rules.check(call, real(path));
    return real(path);
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public String getSeparator() {
    return separator;
  }

  @Override
  public void close() {}

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of();
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return Set.of("basic");
  }

  @Override
  public Path getPath(String first, String... more) {
    return wrap(Path.of(first, more));
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    throw new UnsupportedOperationException();
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException();
  }

  private final class Provider extends FileSystemProvider {
    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
        Path path,
        Set<? extends OpenOption> options,
        ExecutorService threads,
        FileAttribute<?>... attributes)
        throws IOException {
      Path real = checked(Call.OPEN_TO_SYNC, path);
      if (separator.equals("\\") && !options.contains(StandardOpenOption.WRITE)) {
        throw new IllegalStateException("Windows would flush nothing of " + path);
      }
      boolean replaced = syncedForFolders != null && Files.isDirectory(real);
      return REAL.newAsynchronousFileChannel(
          replaced ? syncedForFolders : real, options, threads, attributes);
    }

    @Override
    public SeekableByteChannel newByteChannel(
        Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
        throws IOException {
      return newFileChannel(path, options, attributes);
    }

    @Override
    public FileChannel newFileChannel(
        Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
        throws IOException {
      return REAL.newFileChannel(checked(Call.READ, path), options, attributes);
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
      REAL.createLink(checked(Call.LINK, link), real(existing));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
      REAL.move(real(from), checked(Call.RENAME, to), options);
    }

    @Override
    public void delete(Path path) throws IOException {
      REAL.delete(checked(Call.DELETE, path));
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(
        Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
      try (Stream<Path> children = Files.list(real(folder))) {
        List<Path> wrapped = children.map(ImitatedFileSystem.this::wrap).toList();
        return new DirectoryStream<>() {
          @Override
          public Iterator<Path> iterator() {
            return wrapped.iterator();
          }

          @Override
          public void close() {}
        };
      }
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
      REAL.createDirectory(real(folder), attributes);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
      REAL.checkAccess(real(path), modes);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(
        Path path, Class<V> type, LinkOption... options) {
      return null;
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(
        Path path, Class<A> type, LinkOption... options) throws IOException {
      return REAL.readAttributes(real(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
        throws IOException {
      return REAL.readAttributes(real(path), names, options);
    }

    @Override
    public String getScheme() {
      return "file";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) {
      throw new UnsupportedOperationException();
    }
  }
}

package dev.anabranch.sqllogic.latency;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import dev.anabranch.storage.object.StagedObject;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A store in memory that the driver takes for a remote one, and whose requests are noted. */
public final class WatchedStore extends ForwardingStore {
  private static final Map<String, WatchedStore> BY_ROOT = new ConcurrentHashMap<>();

  final Traffic traffic = new Traffic();
  private final String root = "watched://" + UUID.randomUUID();

  /** Finds the store that a URL names. */
  public static final class Provider implements ObjectStoreProvider {
    @Override
    public Set<String> schemes() {
      return Set.of("watched");
    }

    @Override
    public ObjectStore open(String location, Settings settings) {
      return BY_ROOT.get(location.replaceFirst("/$", ""));
    }
  }

  private WatchedStore() {
    super(new MemoryStore());
  }

  static WatchedStore create() {
    WatchedStore store = new WatchedStore();
    BY_ROOT.put(store.root, store);
    return store;
  }

  /** Its caches are empty, unless another connection is open. */
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + root);
  }

  void drop() {
    BY_ROOT.remove(root);
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public boolean isInMemory() {
    return false;
  }

  @Override
  public String root() {
    return root;
  }

  @Override
  public Optional<byte[]> find(String key) {
    traffic.pass("GET", key);
    return super.find(key);
  }

  @Override
  public Optional<Listed> describe(String key) {
    traffic.pass("HEAD", key);
    return super.describe(key);
  }

  @Override
  public Reader open(String key) {
    return watch(key, super.open(key));
  }

  @Override
  public Reader open(Listed version) {
    return watch(version.key(), super.open(version));
  }

  private Reader watch(String key, Reader reader) {
    return (position, target, offset, length) -> {
      traffic.pass("GET", key);
      reader.readFully(position, target, offset, length);
    };
  }

  @Override
  public OutputStream create(String key) {
    return new FilterOutputStream(super.create(key)) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        traffic.pass("PUT", key);
        out.close();
      }
    };
  }

  @Override
  public void put(String key, byte[] content) {
    traffic.pass("PUT", key);
    super.put(key, content);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    traffic.pass("PUT", key);
    return super.createIfAbsent(key, content);
  }

  @Override
  public Stream<Listed> list(String prefix) {
    traffic.pass("LIST", prefix);
    return super.list(prefix);
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    traffic.pass("LIST", prefix);
    return super.listFolder(prefix, wanted);
  }

  @Override
  public StagedObject stage(String key) {
    traffic.pass("PUT", key);
    return super.stage(key);
  }
}

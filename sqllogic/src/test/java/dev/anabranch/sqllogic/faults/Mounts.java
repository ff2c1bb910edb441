package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A plug-in through which JDBC reaches a store that a test has made. */
public final class Mounts implements ObjectStoreProvider {
  private static final String IN_MEMORY = "mount:memory-";
  private static final Map<String, ObjectStore> STORES = new ConcurrentHashMap<>();

  /** Each connection has a root of its own, so it shares no cache or lock, like another process. */
  static Client connect(ObjectStore store) throws SQLException {
    return connect(store, Map.of());
  }

  static Client connect(ObjectStore store, Map<String, String> properties) throws SQLException {
    String location = mount(store);
    try {
      return new Client(location, properties);
    } finally {
      unmount(location);
    }
  }

  /** The driver takes the store for one in memory, and so flushes nothing unasked. */
  static Client connectInMemory(ObjectStore store) throws SQLException {
    String location = IN_MEMORY + UUID.randomUUID();
    STORES.put(location, store);
    try {
      return new Client(location, Map.of());
    } finally {
      unmount(location);
    }
  }

  /** A location at which connections meet as those of one process do. */
  public static String mount(ObjectStore store) {
    String location = "mount:" + UUID.randomUUID();
    STORES.put(location, store);
    return location;
  }

  public static void unmount(String location) {
    STORES.remove(location);
  }

  @Override
  public Set<String> schemes() {
    return Set.of("mount");
  }

  @Override
  public ObjectStore open(String location, Settings settings) {
    return new ForwardingStore(STORES.get(location.replaceFirst("/$", ""))) {
      @Override
      public boolean isInMemory() {
        return location.startsWith(IN_MEMORY);
      }

      @Override
      public String root() {
        return location;
      }

      @Override
      public void close() {}
    };
  }
}

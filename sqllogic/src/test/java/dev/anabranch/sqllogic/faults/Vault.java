package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A store in memory that poses as a remote one, asks for a key, and counts its clients. */
public final class Vault implements AutoCloseable {
  static final String KEY = "s3.secret-access-key";
  static final String FULL_ACCESS = "open-sesame";
  static final String NO_DATA_FILES = "metadata-only";

  private static final Map<String, Vault> BY_ROOT = new ConcurrentHashMap<>();

  final String root = "vault://" + UUID.randomUUID();
  final ObjectStore objects = new MemoryStore();
  final AtomicInteger openClients = new AtomicInteger();
  final List<String> requests = new CopyOnWriteArrayList<>();
  volatile Runnable beforeRequest = () -> {};

  /** Finds the vault that a URL names. */
  public static final class Provider implements ObjectStoreProvider {
    @Override
    public Set<String> schemes() {
      return Set.of("vault");
    }

    @Override
    public ObjectStore open(String location, Settings settings) {
      Vault vault = BY_ROOT.get(location.replaceFirst("/$", ""));
      return vault.new Access(settings.withPrefix(KEY).getOrDefault(KEY, ""));
    }
  }

  Vault() {
    BY_ROOT.put(root, this);
  }

  /** With full access, unless the names and values give another key. */
  Client connect(String... properties) throws SQLException {
    Map<String, String> all = new HashMap<>(Map.of(KEY, FULL_ACCESS));
    for (int i = 0; i < properties.length; i += 2) {
      all.put(properties[i], properties[i + 1]);
    }
    return new Client(root, all);
  }

  @Override
  public void close() {
    BY_ROOT.remove(root);
  }

  private final class Access extends ForwardingStore {
    private final String secret;

    Access(String secret) {
      super(objects);
      this.secret = secret;
      openClients.incrementAndGet();
    }

    @Override
    protected ObjectStore storeOf(String key) {
      beforeRequest.run();
      requests.add(key);
      if (secret.equals(FULL_ACCESS)
          || (secret.equals(NO_DATA_FILES) && !key.endsWith(".parquet"))) {
        return objects;
      }
      throw SqlState.BAD_CREDENTIALS.error("Access to %s is denied.", key);
    }

    @Override
    public String root() {
      return root;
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
    public void close() {
      openClients.decrementAndGet();
    }
  }
}

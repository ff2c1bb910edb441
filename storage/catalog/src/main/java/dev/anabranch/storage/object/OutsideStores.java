package dev.anabranch.storage.object;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the store of any absolute location, and keeps one client for each bucket or cluster. */
public final class OutsideStores implements AutoCloseable {
  private static final Pattern LOCAL = Pattern.compile("(?i)(file:|/|[a-z]:/).*", Pattern.DOTALL);
  private static final Pattern REMOTE =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(?://([^/]*))?/(.*)", Pattern.DOTALL);
  private static final int KEPT_GRANTS = 32;

  /** An object's store, and its key there. */
  public record Address(ObjectStore store, String key) {}

  private record Root(String location, Map<String, String> granted) {}

  private final Settings settings;
  private final Map<String, ObjectStore> stores = new ConcurrentHashMap<>();

  /**
   * A bounded cache, since a catalog may vend new keys each time. An evicted client needs no close.
   */
  private final Cache<Root, ObjectStore> grantedStores =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(KEPT_GRANTS).build();

  private ObjectStoreProvider.@Nullable Connections grantedConnections;

  public OutsideStores(Settings settings) {
    this.settings = settings;
  }

  /** {@code granted} holds the S3 settings that a catalog gave for the file, if any. */
  public Address find(String location, Map<String, String> granted) {
    if (LOCAL.matcher(location).matches() && location.contains("/")) {
      int name = location.lastIndexOf('/') + 1;
      return new Address(
          ObjectStores.open(location.substring(0, name), settings), location.substring(name));
    }
    Matcher parts = REMOTE.matcher(location);
    String scheme = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : "";
    if (scheme.isEmpty() || ObjectStores.isInMemory(location)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Cannot reach '%s': it is not an absolute path on a disk, S3 or HDFS.", location);
    }
    String root = scheme + "://" + (parts.group(2) == null ? "" : parts.group(2)) + "/";
    ObjectStore store =
        granted.isEmpty() || !(scheme.equals("s3") || scheme.equals("s3a"))
            ? stores.computeIfAbsent(root, absent -> ObjectStores.open(root, settings))
            : grantedStores.get(new Root(root, granted), this::openGranted);
    return new Address(store, parts.group(3));
  }

  /** The folder as an engine with other defaults must spell it: with its scheme and its host. */
  public String qualify(String folder) {
    String location =
        ObjectStores.absolute(LocalPaths.resolve(folder)).replaceFirst("(?<=[^/:])/+$", "");
    Address address = find(location + "/", Map.of());
    if (LOCAL.matcher(location).matches()) {
      return "file:" + address.store().root();
    }
    return location.matches("(?is)hdfs:/(//)?[^/].*")
        ? address.store().locationOf(address.key()).replaceFirst("/$", "")
        : location;
  }

  private ObjectStore openGranted(Root root) {
    Map<String, String> values = new HashMap<>(settings.withPrefix(""));
    // Settings that only make sense together are replaced together.
    if (root.granted().containsKey("s3.access-key-id")) {
      values.keySet().removeAll(Set.of("s3.session-token", "s3.anonymous"));
    }
    if (root.granted().containsKey("s3.sse.type") || root.granted().containsKey("s3.sse.key")) {
      values.keySet().removeAll(Set.of("s3.sse.key", "s3.sse.md5"));
    }
    values.putAll(root.granted());
    return new CancellableReads(
        grantedConnections().open(root.location(), new Settings(root.location(), values)));
  }

  private synchronized ObjectStoreProvider.Connections grantedConnections() {
    if (grantedConnections == null) {
      grantedConnections = ObjectStores.provider("s3").connections();
    }
    return grantedConnections;
  }

  @Override
  public void close() {
    stores.values().forEach(ObjectStore::close);
    grantedStores.asMap().values().forEach(ObjectStore::close);
    synchronized (this) {
      if (grantedConnections != null) {
        grantedConnections.close();
      }
    }
  }
}

package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What scans remember of tables' files, by the identity of their content. Sessions that are open at
 * once on one location, with one {@code cache_size}, share it.
 */
public final class ScanCache implements AutoCloseable {
  private record Identity(String location, long size) {}

  private static final Map<Identity, ScanCache> OPEN = new HashMap<>();

  private final Identity identity;
  private final MetadataCache manifests = new MetadataCache("manifests");
  private final MetadataCache footers = new MetadataCache("footers");
  private final MetadataCache deletes = new MetadataCache("deletes");
  private final MetadataCache samples = new MetadataCache("samples");
  private final ColumnCache columns;
  private int users;

  private ScanCache(Identity identity) {
    this.identity = identity;
    this.columns = new ColumnCache(identity.size());
  }

  /** Close it once for each time that it was opened. */
  public static ScanCache open(Settings settings) {
    Identity identity = new Identity(settings.location(), settings.bytes(Property.CACHE_SIZE));
    synchronized (OPEN) {
      ScanCache cache = OPEN.computeIfAbsent(identity, ScanCache::new);
      cache.users++;
      return cache;
    }
  }

  /** One that remembers nothing yet, and never keeps a column. */
  public static ScanCache unshared(Settings settings) {
    ScanCache cache = new ScanCache(new Identity(settings.location(), 0));
    cache.users = 1;
    return cache;
  }

  MetadataCache manifests() {
    return manifests;
  }

  MetadataCache footers() {
    return footers;
  }

  MetadataCache deletes() {
    return deletes;
  }

  MetadataCache samples() {
    return samples;
  }

  String location() {
    return identity.location();
  }

  ColumnCache columns() {
    return columns;
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(identity, this);
        columns.close();
        List.of(manifests, footers, deletes, samples).forEach(MetadataCache::clear);
      }
    }
  }
}

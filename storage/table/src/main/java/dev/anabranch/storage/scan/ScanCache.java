package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import java.util.List;

/** What scans remember of tables' files, by the identity of their content. */
public final class ScanCache implements AutoCloseable {

  private final MetadataCache manifests = new MetadataCache("manifests");
  private final MetadataCache footers = new MetadataCache("footers");
  private final MetadataCache deletes = new MetadataCache("deletes");
  private final MetadataCache samples = new MetadataCache("samples");
  private final MetadataCache indexes = new MetadataCache("key indexes");
  private final ColumnCache columns;

  private ScanCache(long columnBytes) {
    this.columns = new ColumnCache(columnBytes);
  }

  public static ScanCache open(Settings settings) {
    return new ScanCache(settings.bytes(Property.CACHE_SIZE));
  }

  /** One that remembers nothing yet, and never keeps a column. */
  public static ScanCache withoutColumns() {
    return new ScanCache(0);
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

  MetadataCache indexes() {
    return indexes;
  }

  ColumnCache columns() {
    return columns;
  }

  @Override
  public void close() {
    columns.close();
    List.of(manifests, footers, deletes, samples, indexes).forEach(MetadataCache::clear);
  }
}

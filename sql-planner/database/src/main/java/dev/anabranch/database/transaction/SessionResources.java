package dev.anabranch.database.transaction;

import dev.anabranch.database.runtime.Database;
import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.storage.attached.AttachedCatalogs;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;

/** What one connection holds for as long as it is open: its share of a {@link Database}. */
public final class SessionResources implements AutoCloseable {
  private final Settings settings;
  private final Lease<Database> database;
  private final Warehouse warehouse;
  private final AttachedCatalogs attached;
  private final History history;
  private final Engine engine;
  private final Lease<ScanCache> scanCache;
  private final MemoryBudget memory;
  private final long connectionId;

  public SessionResources(Settings settings) {
    this.settings = settings;
    this.database = Database.acquire(settings);
    this.warehouse = database().warehouseFor(settings);
    try {
      this.attached = new AttachedCatalogs(settings, warehouse.outside());
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    this.history = new History(warehouse.versions());
    this.engine = database().runtime().newEngine();
    this.scanCache = database().acquireScanCache(settings);
    this.memory = database().runtime().newBudget(settings.bytes(Property.MEMORY_LIMIT));
    this.connectionId = database().statements().newConnectionId();
  }

  public Database database() {
    return database.get();
  }

  public long connectionId() {
    return connectionId;
  }

  public Settings settings() {
    return settings;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public VersionStore versions() {
    return warehouse.versions();
  }

  public AttachedCatalogs attached() {
    return attached;
  }

  public History history() {
    return history;
  }

  public Engine engine() {
    return engine;
  }

  public ScanCache scanCache() {
    return scanCache.get();
  }

  /** For work on tables that belongs to no statement, such as a commit's. */
  public WriteResources forWrites() {
    return new WriteResources(scanCache(), memory, settings);
  }

  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public void close() {
    try (database;
        scanCache;
        memory) {
      database().statements().disconnect(connectionId);
      attached.close();
      engine.close();
    }
  }
}

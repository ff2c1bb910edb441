package dev.anabranch.database.transaction;

import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.storage.attached.AttachedCatalogs;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;

/** What a connection holds for as long as it is open. */
public final class Workspace implements AutoCloseable {
  private final Settings settings;
  private final Warehouse warehouse;
  private final AttachedCatalogs attached;
  private final History history;
  private final Engine engine;
  private final ScanCache scanCache;
  private final MemoryBudget memory;

  public Workspace(Settings settings) {
    this.settings = settings;
    this.warehouse = Warehouse.open(settings);
    try {
      this.attached = new AttachedCatalogs(settings, warehouse.outside());
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
    this.history = new History(warehouse.versions());
    this.engine = new Engine(settings.count(Property.THREADS));
    this.scanCache = ScanCache.open(settings);
    this.memory = MemoryBudget.ofHeap(settings.bytes(Property.MEMORY_LIMIT));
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
    return scanCache;
  }

  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public void close() {
    try (warehouse;
        scanCache;
        memory) {
      attached.close();
      engine.close();
    }
  }
}

package dev.anabranch.database.transaction;

import dev.anabranch.database.lock.LockTable;
import dev.anabranch.database.lock.SessionLocks;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.result.RegisteredTables;
import dev.anabranch.database.runtime.Database;
import dev.anabranch.database.setting.SessionSettings;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.storage.attached.AttachedCatalogs;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one connection holds for as long as it is open: its share of a {@link Database}. */
public final class SessionResources implements AutoCloseable {
  private final SessionSettings settings;
  private final SessionLocks locks;
  private final Lease<Database> database;
  private final Warehouse warehouse;
  private final AttachedCatalogs attached;
  private final History history;
  private final Engine engine;
  private final Lease<ScanCache> scanCache;
  private final MemoryBudget memory;
  private final long connectionId;
  private final RegisteredTables registered = new RegisteredTables();
  private @Nullable TemporaryCatalog temporary;

  public SessionResources(Settings settings) {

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
    this.settings =
        new SessionSettings(
            settings, changed -> memory.setLimit(changed.bytes(Property.MEMORY_LIMIT)));
    this.locks = new SessionLocks(database().shared(LockTable.class, LockTable::new));
    this.connectionId = database().statements().newConnectionId();
  }

  public Database database() {
    return database.get();
  }

  public long connectionId() {
    return connectionId;
  }

  /** As they are now. */
  public Settings settings() {
    return settings.effective();
  }

  public SessionSettings sessionSettings() {
    return settings;
  }

  public SessionLocks locks() {
    return locks;
  }

  /** Null until the connection first creates something temporary. */
  public @Nullable TemporaryCatalog temporary() {
    return temporary;
  }

  TemporaryCatalog openTemporary() {
    if (temporary == null) {
      temporary = new TemporaryCatalog(warehouse, settings(), settings().text(Property.CATALOG));
    }
    return temporary;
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
    return new WriteResources(scanCache(), memory, settings());
  }

  /** For rows that outlive their statement. */
  public KeptRows keepRows(List<DataType> types) {
    return new KeptRows(types, memory, SpillSpace.of(settings()));
  }

  public RegisteredTables registered() {
    return registered;
  }

  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public void close() {
    TemporaryCatalog opened = temporary;
    try (database;
        scanCache;
        memory;
        registered;
        opened) {
      database().statements().disconnect(connectionId);
      attached.close();
      engine.close();
    }
  }
}

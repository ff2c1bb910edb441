package dev.anabranch.database.transaction;

import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.storage.attached.AttachedCatalog;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;

/** What a connection holds for as long as it is open. */
public final class Workspace implements AutoCloseable {
  private final Settings settings;
  private final Warehouse warehouse;
  private final List<AttachedCatalog> attached;
  private final History history;
  private final Engine engine;
  private final ScanCache scanCache;
  private final MemoryBudget memory;

  public Workspace(Settings settings) {
    this.settings = settings;
    this.warehouse = Warehouse.open(settings);
    try {
      this.attached = AttachedCatalog.in(settings, warehouse.outside());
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

  public List<String> attachedNames() {
    return attached.stream().map(AttachedCatalog::name).toList();
  }

  public Optional<AttachedCatalog> attached(String name) {
    return attached.stream().filter(catalog -> Names.same(catalog.name(), name)).findAny();
  }

  /** A private, editable view of one of the revision's tables. */
  public VersionedTable load(Revision revision, TableEntry entry) {
    return revision.attached() == null
        ? warehouse.tables().load(entry)
        : revision.attached().load(entry);
  }

  /** The definition of one of its tables, with the key that another engine may have given it. */
  public TableDefinition definition(Revision revision, TableEntry entry) {
    return (revision.attached() == null
            ? warehouse.tables().reconciled(entry)
            : revision.attached().reconciled(entry))
        .definition();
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
      attached.forEach(AttachedCatalog::close);
      engine.close();
    }
  }
}

package dev.anabranch.database.temporary;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TemporaryTables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** One connection's temporary tables and views. They are in no commit, and on no branch. */
public final class TemporaryCatalog implements CatalogView, AutoCloseable {
  public static final String SCHEMA = "pg_temp";

  /** Files that no table needs are looked for when there are this many more than the last time. */
  private static final int FILES_BETWEEN_SWEEPS = 16;

  private final String name;
  private final TemporaryTables tables;
  private final Map<String, Ddl.OnCommit> onCommit = new HashMap<>();
  private final AtomicInteger readers = new AtomicInteger();
  private CatalogState state;
  private int sweptFiles;
  private boolean dropped;

  /** {@code name} is the catalog that results report. */
  public TemporaryCatalog(Warehouse warehouse, Settings settings, String name) {
    this.name = name;
    this.tables = new TemporaryTables(warehouse.tables(), settings);
    this.state = warehouse.emptyState().with(new SchemaEntry(SCHEMA));
  }

  @Override
  public CatalogState state() {
    return state;
  }

  @Override
  public Optional<Version> version() {
    return Optional.empty();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public VersionedTable load(TableEntry entry) {
    return tables.load(entry);
  }

  @Override
  public TableDefinition definition(TableEntry entry) {
    return entry.definition();
  }

  @Override
  public TableHistory history(TableEntry entry, List<TableChange> uncommitted) {
    throw SqlState.NOT_SUPPORTED.error("The temporary table %s has no history.", entry.name());
  }

  @Override
  public void requireWritable() {}

  @Override
  public void requireLocations() {
    throw SqlState.NOT_SUPPORTED.error(
        "LOCATION is not supported for a temporary table. Leave it out.");
  }

  @Override
  public VersionedTable create(VersionedTable draft, @Nullable String location) {
    return tables.create(draft);
  }

  public void setOnCommit(TableEntry table, Ddl.OnCommit action) {
    onCommit.put(table.id(), action);
  }

  public Ddl.OnCommit onCommit(TableEntry table) {
    return onCommit.getOrDefault(table.id(), Ddl.OnCommit.PRESERVE_ROWS);
  }

  @Override
  public void stage(CatalogState edited) {}

  @Override
  public Optional<Commit> commit(
      CatalogState edited, BranchUpdate ontoHead, Cancellation cancellation) {
    publish(edited);
    return Optional.empty();
  }

  /** Nobody else writes here, so there is no conflict. */
  public void publish(CatalogState edited) {
    state = edited.withoutHistory();
  }

  /** The same rows. No file is deleted until they are closed, since they may come from any. */
  public BatchStream keptFor(BatchStream rows) {
    readers.incrementAndGet();
    AtomicBoolean open = new AtomicBoolean(true);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return rows.next();
      }

      @Override
      public void close() {
        if (open.getAndSet(false)) {
          readers.decrementAndGet();
        }
        rows.close();
      }
    };
  }

  /** Between transactions, deletes the files that no table needs any more. */
  public void sweep() {
    if (!onCommit.isEmpty()) {
      Set<String> ids =
          state.entries(TableEntry.class).stream().map(TableEntry::id).collect(toSet());
      dropped |= onCommit.keySet().retainAll(ids);
    }
    if (readers.get() == 0
        && (dropped || tables.files().fileCount() > sweptFiles + FILES_BETWEEN_SWEEPS)) {
      try {
        Set<String> live = new HashSet<>();
        state.entries(TableEntry.class).forEach(table -> addFiles(load(table), live));
        tables.files().retain(file -> live.contains(IndexFile.dataFileOf(file)));
      } catch (AnabranchException e) {
        // The files go with the connection, and the transaction has its own outcome to report.
      }
      sweptFiles = tables.files().fileCount();
      dropped = false;
    }
  }

  private static void addFiles(VersionedTable table, Set<String> live) {
    live.add(table.operations().current().metadataFileLocation());
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot != null) {
      live.add(snapshot.manifestListLocation());
      snapshot.allManifests(table.io()).forEach(manifest -> live.add(manifest.path()));
      Manifests manifests = new Manifests(table, snapshot, new MetadataCache("manifests"));
      manifests
          .ofData()
          .forEach(
              manifest -> manifests.dataFiles(manifest).forEach(file -> live.add(file.location())));
      manifests.deleteFiles().forEach(file -> live.add(file.location()));
    }
  }

  @Override
  public void close() {
    tables.files().discard();
  }

  @Override
  public String toString() {
    return "this connection";
  }
}

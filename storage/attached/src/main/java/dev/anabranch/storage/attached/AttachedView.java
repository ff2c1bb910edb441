package dev.anabranch.storage.attached;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.iceberg.ForeignMetadata;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.version.BranchUpdate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's view of an attached catalog. Each table stays as first read (repeatable read).
 */
final class AttachedView implements CatalogView {
  private final AttachedCatalog catalog;
  private final ServerObjects objects;
  private final Map<String, CatalogEntry> seen = new HashMap<>();
  private final UncommittedFiles newFiles;

  AttachedView(AttachedCatalog catalog, UncommittedFiles newFiles) {
    this.newFiles = newFiles;
    this.catalog = catalog;
    this.objects = new ServerObjects(catalog);
  }

  @Override
  public String name() {
    return catalog.name();
  }

  @Override
  public Optional<Version> version() {
    return Optional.empty();
  }

  @Override
  public void requireLocations() {
    catalog.attachment().settings().requireExternalAccess();
  }

  @Override
  public void requireWritable() {
    catalog.attachment().requireWritable();
  }

  /** The catalog with no edits. It asks the server only for what is looked up in it. */
  @Override
  public CatalogState state() {
    return CatalogState.of(new AttachedEntries(this, Map.of()));
  }

  ServerObjects objects() {
    return objects;
  }

  Optional<CatalogEntry> seen(String key) {
    return Optional.ofNullable(seen.get(key));
  }

  Optional<CatalogEntry> schema(String name) {
    return objects.namespace(name).map(found -> see(new SchemaEntry(found.toString())));
  }

  Optional<CatalogEntry> table(String schema, String name) {
    return objects.table(schema, name).map(this::see);
  }

  private CatalogEntry see(ServerTable table) {
    if (seen.get(entry(table.name(), ServerHandle.Listed.NOT_LOADED).key())
            instanceof TableEntry known
        && handleOf(known).table() == table) {
      return known;
    }
    TableMetadata metadata = requireNonNull(table.base());
    ForeignMetadata.requireUnencrypted(metadata);
    return see(entryOf(table, metadata));
  }

  private CatalogEntry see(CatalogEntry entry) {
    CatalogEntry known = seen.putIfAbsent(entry.key(), entry);
    if (known != null && !known.equals(entry)) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "%s and %s differ only in case, so one transaction cannot use both.",
          known.displayName(), entry.displayName());
    }
    return entry;
  }

  static TableEntry entry(TableIdentifier name, ServerHandle handle) {
    return TableEntry.blank(name.namespace().toString(), name.name(), name.toString(), handle);
  }

  static TableEntry entryOf(ServerTable table, TableMetadata metadata) {
    return ForeignMetadata.reconcile(
        entry(table.name(), new ServerHandle.Loaded(table, metadata)), metadata);
  }

  ServerHandle.Loaded handleOf(TableEntry entry) {
    return (ServerHandle.Loaded) loaded(entry).handle();
  }

  /** Loads the table's metadata, if the entry came from a listing. */
  private TableEntry loaded(TableEntry entry) {
    if (entry.handle() instanceof ServerHandle.Loaded) {
      return entry;
    }
    ServerTable table =
        objects
            .table(entry.schema(), entry.name())
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_TABLE.error(
                        "The table %s has been dropped from %s.",
                        entry.displayName(), catalog.attachment()));
    return entryOf(table, requireNonNull(table.base()));
  }

  @Override
  public TableDefinition definition(TableEntry entry) {
    return loaded(entry).definition();
  }

  @Override
  public TableHistory history(TableEntry entry, List<TableChange> uncommitted) {
    return new ServerHistory(this, entry);
  }

  @Override
  public VersionedTable load(TableEntry entry) {
    TableEntry loaded = loaded(entry);
    ServerHandle.Loaded state = handleOf(loaded);
    if (!loaded
        .displayName()
        .equals(entry(state.table().name(), ServerHandle.Listed.NOT_LOADED).displayName())) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "The table %s has that name only after COMMIT.", loaded.displayName());
    }
    return new VersionedTable(
        loaded, state.metadata(), new AttachedHome(this, state.table(), state.metadata()));
  }

  /** The table with the columns that it had at one of its snapshots, for reading. */
  VersionedTable loadAsOf(TableEntry entry, Snapshot snapshot) {
    ServerHandle.Loaded now = handleOf(entry);
    Integer schemaId = snapshot.schemaId();
    if (schemaId == null || !now.metadata().schemasById().containsKey(schemaId)) {
      return load(entry);
    }
    TableMetadata.Builder then =
        TableMetadata.buildFrom(now.metadata()).setDefaultSortOrder(SortOrder.unsorted());
    // The current spec may use a column that was added later. Reading does not need it.
    then.upgradeFormatVersion(Math.max(2, now.metadata().formatVersion()))
        .setDefaultPartitionSpec(PartitionSpec.unpartitioned());
    return load(entryOf(now.table(), then.setCurrentSchema(schemaId).build()));
  }

  /** Stages the creation of a table like the draft. The server creates it on commit. */
  @Override
  public VersionedTable create(VersionedTable draft, @Nullable String location) {
    String schema = draft.entry().schema();
    TableIdentifier name =
        TableIdentifier.of(
            objects.namespace(schema).orElseThrow(this::tooManyChanges),
            objects.stored(draft.entry().name()));
    if (objects.table(schema, name.name()).isPresent()) {
      throw SqlState.NOT_SUPPORTED.error(
          "The table %s cannot be replaced in one step in the catalog '%s'. Use INSERT OVERWRITE, or drop it and commit first.",
          name, name());
    }
    String folder = location == null ? null : catalog.stores().qualify(location);
    CatalogServer.Staged staged =
        objects.ask(
            "create the table " + name,
            server ->
                server.stage(
                    name,
                    draft.schema(),
                    draft.spec(),
                    draft.sortOrder(),
                    folder,
                    Map.of(TableProperties.FORMAT_VERSION, "2")));
    ServerTable table = new ServerTable(name, staged.operations(), null);
    new AttachedHome(this, table, staged.metadata())
        .requireKeepable(draft.definition(), draft.schema());
    return load(entryOf(table, staged.metadata()));
  }

  String noteNewFile(FileIO io, String location) {
    newFiles.add(io, location);
    return location;
  }

  /** Sends nothing, but fails early if the change would take more than one request. */
  @Override
  public void stage(CatalogState state) {
    Runnable unused = new ServerChange(this, catalog).of(state().diff(state));
  }

  AnabranchException tooManyChanges() {
    return SqlState.NOT_SUPPORTED.error(
        "A transaction or batch can change one table or schema of the catalog '%s', whose server commits one at a time. Commit each by itself.",
        name());
  }

  @Override
  public Optional<Commit> commit(
      CatalogState state, BranchUpdate ontoHead, Cancellation cancellation) {
    Runnable change = new ServerChange(this, catalog).of(state().diff(state));
    return CommitLoop.once(cancellation, () -> send(change));
  }

  private Optional<Commit> send(Runnable change) {
    // Once sent, the files must not be deleted: the commit may have landed whatever the answer.
    // Only a lost race proves that it did not.
    newFiles.offer();
    try {
      change.run();
      return Optional.empty();
    } catch (AnabranchException e) {
      if (e.state() == SqlState.LOST_RACE) {
        newFiles.withdraw();
      }
      throw e;
    }
  }

  @Override
  public String toString() {
    return "catalog '" + name() + "'";
  }
}

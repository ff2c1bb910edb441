package dev.anabranch.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.ForeignMetadata;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** One table on a ref. Each of Iceberg's commits becomes a commit of the branch. */
final class RefOperations implements TableOperations {

  /**
   * An entry, and its metadata as the engine sees it. An erasure changes only {@code flush}.
   *
   * @param basis what else that view was made from
   */
  private record Loaded(
      TableEntry entry, @Nullable Flush flush, List<Object> basis, TableMetadata metadata) {}

  private final RefView ref;
  private final Tables tables;
  private final TableIdentifier name;
  private final FileIO io;
  private final ShownPaths paths;
  private @Nullable Loaded loaded;

  RefOperations(RefView ref, TableIdentifier name, FileIO io) {
    this.ref = ref;
    this.tables = ref.warehouse().tables();
    this.name = name;
    this.io = io;
    this.paths = new ShownPaths(ref, io);
    refresh();
  }

  @Override
  public synchronized @Nullable TableMetadata current() {
    return loaded == null ? null : loaded.metadata();
  }

  @Override
  public synchronized @Nullable TableMetadata refresh() {
    RefView.Held held = ref.flushed(name, paths::prepare).orElse(null);
    if (held == null) {
      if (loaded != null) {
        throw new NoSuchTableException("Table does not exist: %s", name);
      }
      return null;
    }
    TableEntry entry = held.table();
    Flush flush = tables.flushOf(entry);
    VersionStore versions = ref.warehouse().versions();
    List<Object> basis =
        List.of(
            tables.ids().highest(IdAllocator.Kind.FIELD, entry.id()),
            tables.ids().highest(IdAllocator.Kind.PARTITION_FIELD, entry.id()),
            versions.horizon().number(),
            versions.assignedAt(ref.ref()));
    if (loaded != null
        && loaded.entry().equals(entry)
        && Objects.equals(loaded.flush(), flush)
        && loaded.basis().equals(basis)) {
      return loaded.metadata();
    }
    TableMetadata metadata = read(entry);
    ValidationException.check(
        loaded == null || Objects.equals(loaded.metadata().uuid(), metadata.uuid()),
        "The name %s now belongs to another table. Load it again.",
        name);
    loaded = new Loaded(entry, flush, basis, EngineMetadata.of(metadata, entry.id(), ref, held));
    return loaded.metadata();
  }

  private TableMetadata read(TableEntry entry) {
    String location = paths.locationOf(entry);
    try {
      return ForeignMetadata.read(tables.io().newInputFile(location));
    } catch (AnabranchException e) {
      if (e.state() == SqlState.MISSING_FILE) {
        throw new NotFoundException(e, "Failed to open input stream for file: %s", location);
      }
      throw e;
    }
  }

  @Override
  public synchronized void commit(@Nullable TableMetadata base, TableMetadata next) {
    if (base == next) {
      return;
    }
    ref.requireBranch();
    try {
      Loaded saved = base == null ? create(next) : update(base, next);
      loaded = new Loaded(saved.entry(), null, List.of(), afterCommit(saved));
    } catch (AnabranchException e) {
      boolean refused = e.state().code().matches("(0A|22|42|54).*");
      throw refused ? new ValidationException(e, "%s", e.getMessage()) : e;
    }
  }

  /** Reads what the engine is to see of its commit, while a failure still fails that. */
  private Loaded beforeCommit(TableEntry saved) {
    paths.prepare(saved);
    boolean copied = MovedFiles.isCopy(paths.locationOf(saved));
    return new Loaded(
        saved, null, List.of(), copied ? read(saved) : tables.load(saved).operations().current());
  }

  /** A failure here would look like a failed commit. */
  private TableMetadata afterCommit(Loaded saved) {
    try {
      RefView.Held held =
          ref.held(name).filter(one -> one.table().equals(saved.entry())).orElse(null);
      return EngineMetadata.of(saved.metadata(), saved.entry().id(), ref, held);
    } catch (RuntimeException e) {
      return saved.metadata();
    }
  }

  private Loaded create(TableMetadata metadata) {
    String schema = RefView.requireFree(ref.state(), name);
    new EngineCommit(null, metadata, tables).check();
    TableEntry entry = tables.saveForeign(blank(schema, name.name()), metadata);
    // A table that is registered again holds the files of the commit that wrote its metadata.
    String origin =
        Objects.requireNonNullElse(metadata.metadataFileLocation(), MetadataPointer.pathOf(entry));
    Loaded result = beforeCommit(entry);
    ref.commit(
        "CREATE TABLE " + entry.displayName(),
        state -> {
          RefView.requireFree(state, name);
          return state.with(entry).begunBy(WarehouseFiles.beganOf(origin).orElse(0));
        });
    return result;
  }

  private static TableEntry blank(String schema, String name) {
    String id = UUID.randomUUID().toString();
    return TableEntry.blank(schema, name, id, TableHandle.Draft.UNSAVED);
  }

  private Loaded update(TableMetadata base, TableMetadata next) {
    if (loaded == null || base != loaded.metadata()) {
      throw stale();
    }
    Loaded start = loaded;
    TableEntry before = start.entry();
    requireUnchanged(ref.state(), start);
    EngineCommit commit = new EngineCommit(base, next, tables);
    commit.check();
    long began = tables.ids().position();
    VersionedTable old = tables.load(before, start.flush());
    TableMetadata stored = paths.restore(old, base, next, began);
    // As in SQL, a replacement is another table, which no branch's changes can be merged into.
    TableEntry after =
        tables.saveForeign(
            commit.replaces() ? blank(before.schema(), before.name()) : before, stored);
    if (!commit.replaces()) {
      commit.claimIds(before.id());
    }
    List<TableChange> changes =
        (stored == next ? commit : new EngineCommit(old.operations().current(), stored, tables))
            .changes(after);
    Loaded result = beforeCommit(after);
    ref.commit(
        commit.message(after),
        state -> {
          requireUnchanged(state, start);
          return state
              .with(after)
              .recording(changes)
              .begunBy(began)
              .begunBy(WarehouseFiles.beganOf(MetadataPointer.pathOf(after)).orElse(0));
        });
    return result;
  }

  private void requireUnchanged(CatalogState state, Loaded start) {
    TableEntry entry = start.entry();
    if (state.entry(entry.key()).filter(entry::equals).isEmpty()
        || !Objects.equals(start.flush(), tables.flushOf(entry))) {
      throw stale();
    }
  }

  private CommitFailedException stale() {
    return new CommitFailedException(
        "Cannot commit: %s on '%s' has changed since it was read", name, ref.ref());
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return temp(requireNonNull(current())).metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return temp(requireNonNull(current())).locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return new Uncommitted(uncommitted, io);
  }

  /** Supplies file locations to an Iceberg transaction, whose table may not exist yet. */
  private record Uncommitted(@Override TableMetadata current, @Override FileIO io)
      implements TableOperations {
    @Override
    public TableMetadata refresh() {
      return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      throw new UnsupportedOperationException("Commit the transaction instead");
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return current.property(
              TableProperties.WRITE_METADATA_LOCATION, current.location() + "/metadata")
          + "/"
          + fileName;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(current.location(), current.properties());
    }
  }
}

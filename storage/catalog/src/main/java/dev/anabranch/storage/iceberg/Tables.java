package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.LoadStore;
import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.OutsideIo;
import dev.anabranch.storage.fileio.ScratchRouter;
import dev.anabranch.storage.fileio.TableFolders;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.iceberg.stream.StandIns;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.tail.TailStore;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Opens and creates a warehouse's tables. */
public final class Tables {
  /** The most columns that a table may have. */
  public static final int MAX_COLUMNS = 10_000;

  private final ScratchRouter router;
  private final WarehouseIo io;
  private final MetadataFiles metadataFiles;
  private final IdAllocator ids;
  private final IoPool ioPool;
  private final WarehouseFiles files;
  private final LoadStore loadStore;
  private final @Nullable UncommittedFiles uncommitted;
  private final TailStore tails;
  private final boolean keepsTails;

  public Tables(
      ObjectStore store,
      OutsideStores outside,
      TableFolders folders,
      IdAllocator ids,
      IoPool ioPool,
      TailStore tails,
      boolean keepsTails) {
    this.tails = tails;
    this.keepsTails = keepsTails;
    this.router = new ScratchRouter(store);
    this.io = new WarehouseIo(router, new OutsideIo(outside), folders);
    this.metadataFiles = new MetadataFiles(router, io, !keepsTails);
    this.ioPool = ioPool;
    this.ids = ids;
    this.loadStore = new LoadStore(store);
    this.files = new WarehouseFiles(store, io);
    this.uncommitted = null;
  }

  private Tables(Tables shared, IdAllocator ids, @Nullable UncommittedFiles uncommitted) {
    this.uncommitted = uncommitted;
    this.router = shared.router;
    this.io = shared.io;
    this.metadataFiles = shared.metadataFiles;
    this.ioPool = shared.ioPool;
    this.ids = ids;
    this.loadStore = shared.loadStore;
    this.files = shared.files;
    this.tails = shared.tails;
    this.keepsTails = shared.keepsTails;
  }

  public static TailStore newTailStore(Function<Hash, byte[]> objects) {
    return new TailStore(
        objects,
        schema ->
            schema.columns().stream().map(column -> IcebergTypes.toSql(column.type())).toList());
  }

  /** If not, as on Nessie, each statement writes Iceberg's files. */
  public boolean keepsTails() {
    return keepsTails;
  }

  public TailStore tails() {
    return tails;
  }

  /** The same tables and caches, for another connection's view of the log. */
  public Tables with(IdAllocator ids) {
    return new Tables(this, ids, null);
  }

  /** The same tables and caches, for a transaction: each file that they write is noted. */
  public Tables notingIn(UncommittedFiles uncommitted) {
    return new Tables(this, ids, uncommitted);
  }

  public WarehouseFiles files() {
    return files;
  }

  public WarehouseIo io() {
    return io;
  }

  public LoadStore loads() {
    return loadStore;
  }

  public IdAllocator ids() {
    return ids;
  }

  /**
   * A private, editable view of the table in this state. Its metadata is cached. A flush may come
   * at any time, so two views of one entry have the same rows, but not always in the same places.
   */
  public VersionedTable load(TableEntry entry) {
    return load(entry, flushOf(entry));
  }

  /** The same, from the files of this flush, or else as the entry was written. */
  public VersionedTable load(TableEntry entry, @Nullable Flush flush) {
    return load(entry, flush, entry.id(), io.overlapping(ioPool), location -> {});
  }

  VersionedTable load(
      TableEntry entry,
      @Nullable Flush flush,
      String folder,
      WarehouseIo writer,
      Consumer<String> onNewFile) {
    return new VersionedTable(
        reconciled(entry),
        flush,
        metadataFiles.read(flush == null ? MetadataPointer.pathOf(entry) : flush.path()),
        homeOf(entry, folder, writer, onNewFile));
  }

  /**
   * The flush of this state, as far as the log has been read. This makes no request for records.
   */
  public @Nullable Flush flushOf(TableEntry entry) {
    return entry.handle() instanceof MetadataPointer handle
        ? Flush.find(ids.logState(), handle).orElse(null)
        : null;
  }

  /** The entry, with the key and dropped columns of its metadata if another engine wrote that. */
  public TableEntry reconciled(TableEntry entry) {
    return metadataFiles.isForeign(MetadataPointer.pathOf(entry))
        ? ForeignMetadata.reconcile(entry, metadataFiles.read(MetadataPointer.pathOf(entry)))
        : entry;
  }

  /** The handle for the metadata file at this location. */
  public MetadataPointer pointerTo(String location) {
    return new MetadataPointer(files.keyOf(location).orElse(location));
  }

  /** Where other engines find the table. It has no tail, or has been flushed. */
  public String metadataLocation(TableEntry entry) {
    Flush flush = flushOf(entry);
    if (flush == null && MetadataPointer.tailOf(entry) != null) {
      throw SqlState.INTERNAL.error("%s has rows that are in no file.", entry.displayName());
    }
    return io.locationOf(flush == null ? MetadataPointer.pathOf(entry) : flush.path());
  }

  /** Reads a metadata file that a user names. It is not cached, since it may be overwritten. */
  public TableMetadata readOutside(String path) {
    if (!path.matches("(?s).*\\.metadata\\.json(\\.gz)?")) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a metadata file. Name the newest *.metadata.json in the table's metadata folder.",
          path);
    }
    String location = ObjectStores.absolute(LocalPaths.resolve(path));
    requireOutside(location);
    return ForeignMetadata.read(io.newInputFile(location));
  }

  /** Refuses the warehouse's own files: vacuums and merges assume that each has one table. */
  public void requireOutside(String location) {
    if (io.owns(location)) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s belongs to this warehouse or to a copy of it. To share its rows, create a branch; to bring a table back, use ROLLBACK TABLE.",
          location);
    }
  }

  /** A new table over a foreign table's schema and files. Nothing is written until it is saved. */
  public VersionedTable register(String schema, String name, TableMetadata foreign) {
    requireOutside(foreign.location());
    String id = UUID.randomUUID().toString();
    TableMetadata metadata = ForeignMetadata.adopt(StandIns.removeFrom(foreign), id);
    TableEntry blank = TableEntry.blank(schema, name, id, TableHandle.Draft.UNSAVED);
    VersionedTable table =
        open(
            ForeignMetadata.reconcile(blank, metadata),
            metadata,
            id,
            io.overlapping(ioPool),
            location -> {});
    table.shape().checkColumns(table.name());
    return table;
  }

  /**
   * Writes metadata that another engine made for the table, and returns the entry that names it.
   */
  public TableEntry saveForeign(TableEntry table, TableMetadata shown) {
    TableMetadata metadata = StandIns.removeFrom(shown);
    TableEntry entry = ForeignMetadata.reconcile(table, metadata);
    TableShape.of(metadata, entry.definition()).checkColumns(entry.displayName());
    boolean isNew = table.handle() == TableHandle.Draft.UNSAVED;
    Map<String, String> before = isNew ? Map.of() : load(table).properties();
    TableMetadata.Builder kept =
        TableMetadata.buildFrom(metadata)
            .setProperties(TableSettings.enforcedOn(TableShape.propertiesOf(metadata), before));
    // A new table may have copied the properties of another, but has none of its sinks' rows.
    if (isNew && shown.metadataFileLocation() == null) {
      kept.removeProperties(Set.of(SinkMarkers.PROPERTY));
    }
    FileNamer names = new FileNamer(io.folderOf(entry.id()), ids.position(), location -> {});
    return entry.stored(
        new MetadataPointer(metadataFiles.write(kept.build(), names, io)), entry.loads());
  }

  /** For changes that may be committed. */
  public TableWorkspace newWorkspace() {
    WarehouseIo writer = io.overlapping(ioPool);
    return new TableWorkspace(this, "", writer, locations -> locations.forEach(writer::deleteFile));
  }

  /** For changes that are never committed: their files stay out of the warehouse. */
  public TableWorkspace newScratchWorkspace(Settings settings) {
    String folder = router.mount(settings);
    return new TableWorkspace(
        new Tables(this, ids.trial(), uncommitted),
        folder + "/",
        io,
        locations -> router.unmount(folder));
  }

  /**
   * A new table with no rows. Give it its partitioning and constraints through {@link
   * VersionedTable#alter}; nothing is written before {@link VersionedTable#saveTo}.
   */
  public VersionedTable create(String schema, String name, List<ColumnSpec> columns) {
    String id = UUID.randomUUID().toString();
    List<Field> fields = columns.stream().map(c -> new Field(c.name(), c.type())).toList();
    List<NestedField> numbered =
        IcebergTypes.toIceberg(fields, new AtomicInteger()::incrementAndGet);
    List<NestedField> declared = new ArrayList<>();
    TableDefinition definition = TableDefinition.EMPTY;
    for (NestedField field : numbered) {
      ColumnSpec column = columns.get(declared.size());
      declared.add(column.toField(field.fieldId(), field.type()));
      definition = column.addTo(definition, field);
    }
    TableShape shape =
        new TableShape(declared, List.of(), List.of(), TableSettings.DEFAULTS, definition);
    TableMetadata metadata = shape.toNewMetadata(id, io.folderOf(id).location(), name);
    return open(
        new TableEntry(
            schema, name, id, TableHandle.Draft.UNSAVED, definition, List.of(), Loads.NONE),
        metadata,
        id,
        io.overlapping(ioPool),
        location -> {});
  }

  private VersionedTable open(
      TableEntry entry,
      TableMetadata metadata,
      String folder,
      WarehouseIo writer,
      Consumer<String> onNewFile) {
    return new VersionedTable(entry, metadata, homeOf(entry, folder, writer, onNewFile));
  }

  WarehouseHome homeOf(
      TableEntry entry, String folder, WarehouseIo writer, Consumer<String> onNewFile) {
    boolean scratch = !folder.equals(entry.id());
    UncommittedFiles noted = scratch ? null : uncommitted;
    FileNamer names =
        new FileNamer(
            io.folderOf(folder),
            ids.position(),
            noted == null ? onNewFile : onNewFile.andThen(file -> noted.add(writer, file)));
    return new WarehouseHome(
        entry.id(), writer, names, metadataFiles, ids, loadStore, tails, keepsTails, scratch);
  }
}

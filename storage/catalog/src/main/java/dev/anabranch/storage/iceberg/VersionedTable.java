package dev.anabranch.storage.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.tail.TailBase;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, as an editable Iceberg table. Iceberg's commits change only this object,
 * and {@link #saveTo} puts the result in a catalog state. Only one thread may edit it.
 */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
public final class VersionedTable extends StagedTable {
  private static final int WRITTEN_FORMAT = 2;

  private final StagedOperations operations;
  private final TableHome home;
  private Loads loads;
  private TableEntry entry;
  private TableDefinition definition;
  private final Set<Integer> droppedFieldIds;

  /** What the entry's handle stands for: that handle itself, or the files of its flush. */
  private TableHandle storedHandle;

  private @Nullable Flush flush;
  private boolean buffersRows;
  private @Nullable Columns columns;

  private record Columns(Schema schema, TableDefinition definition, List<Field> fields) {}

  public VersionedTable(TableEntry entry, TableMetadata metadata, TableHome home) {
    this(entry, null, metadata, home);
  }

  /** {@code metadata} is that of the flush, if there is one. */
  VersionedTable(TableEntry entry, @Nullable Flush flush, TableMetadata metadata, TableHome home) {
    this(
        entry,
        flush,
        new StagedOperations(
            home, entry.id(), metadata, flush == null ? MetadataPointer.tailOf(entry) : null),
        home);
  }

  private VersionedTable(
      TableEntry entry, @Nullable Flush flush, StagedOperations operations, TableHome home) {
    super(operations, entry.displayName());
    this.operations = operations;
    this.home = home;
    this.loads = entry.loads();
    this.entry = entry;
    this.definition = entry.definition();
    this.droppedFieldIds = new HashSet<>(entry.droppedFieldIds());
    this.flush = flush;
    this.storedHandle = flush == null ? entry.handle() : new MetadataPointer(flush.path());
    this.buffersRows = home.keepsTails();
  }

  /** The entry that it was loaded from, or last saved as. */
  public TableEntry entry() {
    return entry;
  }

  /** Whether branches may share its files. */
  public boolean isVersioned() {
    return home.isVersioned();
  }

  /** See {@link TableHome#noteWritten}. */
  public void noteWritten(String location) {
    home.noteWritten(location);
  }

  public TableDefinition definition() {
    return definition;
  }

  public TableShape shape() {
    return TableShape.of(operations.current(), definition);
  }

  /** The columns in SQL's types, with their declared lengths. */
  public List<Field> columns() {
    Columns known = columns;
    if (known == null || known.schema() != schema() || known.definition() != definition) {
      known = new Columns(schema(), definition, IcebergTypes.toSql(schema().columns(), definition));
      columns = known;
    }
    return known.fields();
  }

  /** The flush whose files it was loaded from, in place of its entry's own and their tail. */
  public @Nullable Flush flush() {
    return flush;
  }

  /** Makes its next entry name the files of its flush, as if it had just moved the tail there. */
  public void adoptFlush() {
    if (flush != null) {
      entry = entry.stored(storedHandle, entry.loads());
      flush = null;
      declare(TableChange.between(entry.id(), TableChange.Kind.REWRITE, pointer(), pointer()));
    }
  }

  /** Its rows now. Use this and not {@link #currentSnapshot}, which lacks the tail. */
  public TableContents contents() {
    return new TableContents(currentSnapshot(), tail());
  }

  /** Names {@link #contents}, without reading a tail. */
  public ContentsPointer pointer() {
    return operations.pointer();
  }

  /** Its rows in another state, which its metadata need not list any more. */
  public TableContents contentsAt(ContentsPointer wanted) {
    if (wanted.equals(pointer())) {
      return contents();
    }
    Tail tail = home.tails().read(wanted.tail());
    String list = tail.isEmpty() ? wanted.manifestList() : tail.base().manifestList();
    Snapshot current = currentSnapshot();
    return new TableContents(
        list == null
            ? null
            : current != null && list.equals(current.manifestListLocation())
                ? current
                : snapshotOf(list),
        tail);
  }

  public Tail tail() {
    return operations.tail();
  }

  /** Whether a small change may become a segment of its tail. */
  public boolean buffersRows() {
    Snapshot snapshot = currentSnapshot();
    return buffersRows
        && operations.current().formatVersion() == WRITTEN_FORMAT
        && (snapshot == null || snapshot.manifestListLocation() != null);
  }

  /** Whether it can be saved with a tail. */
  public boolean keepsTail() {
    return home.keepsTails();
  }

  /**
   * Buffers small changes in any catalog. Unless it {@link #keepsTail}, move that before saving.
   */
  public void bufferRows() {
    buffersRows = true;
  }

  /** From now on every change goes to files. Its tail has been moved there. */
  public void stopBuffering() {
    buffersRows = false;
  }

  /**
   * Whether it can take this shape and keep its tail. A tail is flushed as it would have been when
   * it was written, so that the time of a flush changes nothing.
   */
  public boolean tailAllows(TableShape shape) {
    TableShape present = shape();
    return operations.tailPointer() == null
        || (present.columns().equals(shape.columns())
            && present.partitioning().equals(shape.partitioning())
            && present.sortOrder().equals(shape.sortOrder()));
  }

  /** What the rows of its next segment must be like. */
  public TailBase tailBase() {
    return tail().isEmpty()
        ? home.tails().newBase(pointer().manifestList(), schema())
        : tail().base();
  }

  /** Changes its rows in memory. */
  public void append(Segment segment) {
    operations.commit(
        home.tails().append(tail(), tailBase(), segment),
        segment.removed().isEmpty() ? TableChange.Kind.APPEND : TableChange.Kind.CHANGE);
  }

  /** Makes one segment of those that were appended since its tail was {@code start}. */
  public void squashTail(Tail start) {
    Tail tail = tail();
    // A tail that has moved to files since then began anew.
    Tail kept = tail.commonPrefix(start);
    if (tail.size().segments() - kept.size().segments() > 1 && !operations.namesStates()) {
      operations.setTail(home.tails().append(kept, tail.base(), tail.squashedAfter(kept)));
    }
  }

  /** Undoes the tail's changes, as part of removing all rows. */
  public void dropTail() {
    operations.commit(Tail.NONE, TableChange.Kind.CHANGE);
  }

  /**
   * Moves the tail to files, which changes no row.
   *
   * @param commitFiles run when the tail is gone, and commit snapshots with the same effect
   * @param isFlush whether those are for the log's note of this state, and for no commit
   */
  public void moveTail(List<Runnable> commitFiles, boolean isFlush) {
    operations.moveTail(commitFiles, isFlush);
  }

  /**
   * Gives it the rows of an earlier write, whose snapshot its metadata still lists. If they have a
   * tail, move that to files next: it may be of an older schema.
   */
  public void restore(TableContents earlier) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(operations.current());
    Snapshot snapshot = earlier.snapshot();
    operations.replace(
        (snapshot == null
                ? builder.removeRef(SnapshotRef.MAIN_BRANCH)
                : builder.setBranchSnapshot(snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH))
            .build());
    operations.setTail(earlier.tail());
  }

  /** The top-level column of this name, in any case, or an error that suggests a near one. */
  public NestedField column(String name) {
    List<String> names = schema().columns().stream().map(NestedField::name).toList();
    return schema().columns().stream()
        .filter(column -> Names.same(column.name(), name))
        .findAny()
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_COLUMN.error(
                    "The table %s has no column '%s'.%s",
                    name(), name, Suggestions.didYouMean(name, names)));
  }

  /** The latest load from each source, in a new map that the caller may change. */
  public Map<String, Load> loads() {
    return home.read(loads);
  }

  public void recordLoads(Map<String, Load> more) {
    loads = loads.with(more);
  }

  /** From now on, every source counts as never loaded. */
  public void forgetLoads() {
    loads = Loads.NONE;
  }

  /** Notes how far streaming sinks have written to {@code source} since {@code base}. */
  public void mergeSinkMarkers(VersionedTable base, VersionedTable source) {
    operations.mergeSinkMarkers(base.operations.current(), source.operations.current());
  }

  public TableAlteration alter() {
    return new TableAlteration(this, home);
  }

  /** Those of its identity columns. */
  public Counters counters() {
    return home.counters();
  }

  /**
   * Whether merges treat its rows as a multiset, for lack of a primary key. They then need to know
   * what each write meant: see {@link #declare} and {@link #declareUpsert}.
   */
  public boolean mergesAsBag() {
    return isVersioned() && definition.primaryKey().isEmpty();
  }

  /** Notes what its rows alone do not show, such as a truncation or an overwrite. */
  public void declare(TableChange change) {
    operations.note(change);
  }

  /** Notes that a {@code MERGE INTO} on these columns made the latest change of rows. */
  public void declareUpsert(List<Integer> matchedOn) {
    operations.amendLast(write -> write.asUpsert(matchedOn, operations.lastStart(), pointer()));
  }

  public void declareTruncate() {
    operations.note(TableChange.of(entry.id(), TableChange.Kind.TRUNCATE));
  }

  /** Changes the table's structure. The field ids must be this table's, from any branch. */
  public void reshape(TableShape shape) {
    TableShape before = shape();
    if (shape.equals(before)) {
      return;
    }
    if (!tailAllows(shape)) {
      throw SqlState.INTERNAL.error("The tail of %s must be moved to files first.", name());
    }
    Set<Integer> kept = shape.fieldIds();
    before.columns().stream()
        .filter(column -> !kept.contains(column.fieldId()))
        .forEach(column -> new PartitionSpecs(this, operations).checkDroppable(column, shape));
    TableMetadata current = operations.current();
    operations.replace(
        isNew() && current.currentSnapshot() == null
            ? shape.toNewMetadata(entry.id(), current.location(), name())
            : shape.applyTo(current, name()));
    definition = shape.definition();
    droppedFieldIds.addAll(before.fieldIds());
    droppedFieldIds.removeAll(kept);
    operations.note(TableChange.of(entry.id(), TableChange.Kind.DEFINE));
  }

  /**
   * Finds or adds the partition spec that matches one from another branch. Empty if a field's
   * source column was dropped here, or its name is taken.
   */
  public Optional<PartitionSpec> adopt(PartitionSpec foreign) {
    return new PartitionSpecs(this, operations).adopt(foreign);
  }

  /** A stub snapshot over a manifest list, to read a version that the metadata no longer lists. */
  private static Snapshot snapshotOf(String manifestList) {
    Map<String, Object> snapshot =
        Map.of("snapshot-id", 0, "timestamp-ms", 0, "manifest-list", manifestList);
    return SnapshotParser.fromJson(new String(Json.write(snapshot), UTF_8));
  }

  /** Whether no catalog state holds it yet, so that no other branch can have it. */
  public boolean isNew() {
    return entry.handle() == TableHandle.Draft.UNSAVED;
  }

  /** Whether the table has, or has dropped, a field with this id. */
  public boolean hasOrDroppedField(int fieldId) {
    return droppedFieldIds.contains(fieldId) || schema().findField(fieldId) != null;
  }

  /** The state with this table in it as it is now, and with a note of what was done to it. */
  public CatalogState saveTo(CatalogState state) {
    return state.with(save()).recording(takeChanges()).begunBy(home.began());
  }

  /** Makes the next {@link #save} give a new entry, even if nothing else has changed. */
  public void touch() {
    if (keepsTail() && buffersRows()) {
      TailBase base = tailBase();
      operations.setTail(home.tails().append(tail(), base, Tail.emptySegment(base)));
    } else {
      operations.touch();
    }
  }

  /** What was done to the table since the last call. */
  public List<TableChange> takeChanges() {
    return operations.takeChanges();
  }

  /** The entry for the table as it is now. Writes a metadata file, if anything changed. */
  public TableEntry save() {
    if (operations.current().metadataFileLocation() == null
        && !tail().isEmpty()
        && tail().isSaved()) {
      // This state gets a flush of its own, which must not take the id of the older state's.
      touch();
    }
    TailPointer tail = operations.tailPointer();
    if (tail != null && !home.keepsTails()) {
      throw SqlState.INTERNAL.error("%s cannot be saved with a tail.", name());
    }
    TableEntry saved =
        home.save(
            new TableEntry(
                entry.schema(),
                entry.name(),
                entry.id(),
                storedHandle,
                definition,
                List.copyOf(droppedFieldIds),
                loads),
            operations.current());
    if (!saved.handle().equals(storedHandle)) {
      operations.replace(home.metadataOf(saved));
    }
    TableHandle handle =
        saved.handle() instanceof MetadataPointer pointer
            ? new MetadataPointer(pointer.path(), tail)
            : saved.handle();
    if (handle.equals(storedHandle)) {
      // A flush is no change, so an entry goes on naming the state as it was written.
      handle = entry.handle();
    } else {
      storedHandle = handle;
      flush = null;
    }
    entry = saved.stored(handle, saved.loads());
    loads = entry.loads();
    return entry;
  }
}

package dev.anabranch.storage.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, as an editable Iceberg table. Iceberg's commits change only this object,
 * and {@link #saveTo} puts the result in a catalog state. Only one thread may edit it.
 */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
public final class VersionedTable extends BaseTable {
  private final StagedOperations operations;
  private final TableHome home;
  private Loads loads;
  private TableEntry entry;
  private TableDefinition definition;
  private final Set<Integer> droppedFieldIds;

  public VersionedTable(TableEntry entry, TableMetadata metadata, TableHome home) {
    this(entry, new StagedOperations(home, entry.id(), metadata), home);
  }

  private VersionedTable(TableEntry entry, StagedOperations operations, TableHome home) {
    super(operations, entry.displayName(), report -> {});
    this.operations = operations;
    this.home = home;
    this.loads = entry.loads();
    this.entry = entry;
    this.definition = entry.definition();
    this.droppedFieldIds = new HashSet<>(entry.droppedFieldIds());
  }

  /** The entry that it was loaded from, or last saved as. */
  public TableEntry entry() {
    return entry;
  }

  /** Whether branches may share its files. */
  public boolean isVersioned() {
    return home.isVersioned();
  }

  public TableDefinition definition() {
    return definition;
  }

  public TableShape shape() {
    return TableShape.of(operations.current(), definition);
  }

  /** The columns in SQL's types, with their declared lengths. */
  public List<Field> columns() {
    return IcebergTypes.toSql(schema().columns(), definition.lengths());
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

  public TableAlteration alter() {
    return new TableAlteration(this, home);
  }

  /**
   * Reserves {@code count} values of an identity column for all branches, and returns the first.
   * The others follow it by the identity's step.
   */
  public long reserveIdentity(int fieldId, long count) {
    TableDefinition.Identity identity = requireNonNull(definition.identities().get(fieldId));
    long ordinal = home.identityOrdinals(fieldId, count);
    try {
      long span = Math.multiplyExact(ordinal + count - 1, identity.step());
      return Math.addExact(identity.start(), span) - (count - 1) * identity.step();
    } catch (ArithmeticException e) {
      throw SqlState.OVERFLOW.error(
          e, "The identity %s of %s has run out.", schema().findColumnName(fieldId), name());
    }
  }

  /**
   * Whether merges treat its rows as a multiset, for lack of a primary key. They then need to know
   * what each write meant: see {@link #declare} and {@link #declareUpsert}.
   */
  public boolean mergesAsBag() {
    return isVersioned() && definition.primaryKey().isEmpty();
  }

  /** Notes a truncation or an overwrite. */
  public void declare(TableChange overwrite) {
    operations.note(overwrite);
  }

  /**
   * Notes that a {@code MERGE INTO} on these columns just made the snapshot after {@code before}.
   */
  public void declareUpsert(List<Integer> matchedOn, @Nullable Snapshot before) {
    String from = before == null ? null : before.manifestListLocation();
    String to = currentSnapshot().manifestListLocation();
    operations.amendLast(write -> write.asUpsert(matchedOn, from, to));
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
    Set<Integer> kept = shape.fieldIds();
    before.columns().stream()
        .filter(column -> !kept.contains(column.fieldId()))
        .forEach(column -> checkDroppable(column, shape));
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

  /** Iceberg cannot read a manifest whose partition values come from a column that is gone. */
  private void checkDroppable(NestedField column, TableShape shape) {
    Predicate<List<TableShape.Partition>> usesColumn =
        fields -> fields.stream().anyMatch(field -> field.sourceId() == column.fieldId());
    if (usesColumn.test(shape.partitioning())) {
      throw inUse(column, "the table is partitioned by it. Drop the partition field first");
    }
    Snapshot snapshot = currentSnapshot();
    if (snapshot != null
        && snapshot.allManifests(io()).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .map(manifest -> requireNonNull(specs().get(manifest.partitionSpecId())))
            .map(TableShape::partitioningOf)
            .anyMatch(usesColumn)) {
      throw inUse(column, "older files are still partitioned by it. Run OPTIMIZE TABLE first");
    }
  }

  private AnabranchException inUse(NestedField column, String reason) {
    return SqlState.DEPENDENT_OBJECTS.error(
        "The column '%s' of %s cannot be dropped: %s.", column.name(), name(), reason);
  }

  /**
   * Finds or adds the partition spec that matches one from another branch. Empty if a field's
   * source column was dropped here, or its name is taken.
   */
  public Optional<PartitionSpec> adopt(PartitionSpec foreign) {
    // In a table that began in format 1, a dropped field keeps its id and becomes void.
    Function<PartitionSpec, List<String>> ids =
        spec ->
            spec.fields().stream()
                .map(f -> f.fieldId() + " " + f.transform() + f.sourceId())
                .toList();
    Supplier<Optional<PartitionSpec>> known =
        () ->
            specs().values().stream()
                .filter(s -> ids.apply(s).equals(ids.apply(foreign)))
                .findAny();
    if (foreign.fields().stream().anyMatch(field -> schema().findField(field.sourceId()) == null)) {
      return Optional.empty();
    }
    if (known.get().isEmpty()) {
      try {
        PartitionSpec spec = TableShape.specOf(TableShape.partitioningOf(foreign), schema());
        operations.replace(
            TableMetadata.buildFrom(operations.current()).addPartitionSpec(spec).build());
      } catch (IllegalArgumentException e) {
        return Optional.empty();
      }
    }
    return known.get();
  }

  /** A stub snapshot over a manifest list, to read a version that the metadata no longer lists. */
  public Snapshot snapshotOf(String manifestList) {
    Map<String, Object> snapshot =
        Map.of("snapshot-id", 0, "timestamp-ms", 0, "manifest-list", manifestList);
    return SnapshotParser.fromJson(new String(Json.write(snapshot), UTF_8));
  }

  /** Whether no catalog state holds it yet, so that no other branch can have it. */
  boolean isNew() {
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
    TableMetadata current = operations.current();
    operations.replace(
        TableMetadata.buildFrom(current).setProperties(current.properties()).build());
  }

  /** What was done to the table since the last call. */
  public List<TableChange> takeChanges() {
    return operations.takeChanges();
  }

  /** The entry for the table as it is now. Writes a metadata file, if anything changed. */
  public TableEntry save() {
    TableEntry edited =
        new TableEntry(
            entry.schema(),
            entry.name(),
            entry.id(),
            entry.handle(),
            definition,
            List.copyOf(droppedFieldIds),
            loads);
    entry = home.save(edited, operations.current());
    if (!entry.handle().equals(edited.handle())) {
      operations.replace(home.metadataOf(entry));
    }
    loads = entry.loads();
    return entry;
  }

  @Override
  public TableScan newScan() {
    return super.newScan().planWith(SameThreadExecutor.INSTANCE);
  }

  @Override
  public AppendFiles newAppend() {
    return onThisThread(super.newAppend());
  }

  @Override
  public AppendFiles newFastAppend() {
    return onThisThread(super.newFastAppend());
  }

  @Override
  public DeleteFiles newDelete() {
    return onThisThread(super.newDelete());
  }

  @Override
  public RewriteManifests rewriteManifests() {
    return onThisThread(super.rewriteManifests());
  }

  @Override
  public RewriteFiles newRewrite() {
    return fromHead(super.newRewrite(), RewriteFiles::validateFromSnapshot);
  }

  @Override
  public OverwriteFiles newOverwrite() {
    return fromHead(super.newOverwrite(), OverwriteFiles::validateFromSnapshot);
  }

  @Override
  public RowDelta newRowDelta() {
    return fromHead(super.newRowDelta(), RowDelta::validateFromSnapshot);
  }

  /**
   * Validates from the current snapshot. By default Iceberg checks for conflicts back to the first
   * snapshot, which the metadata no longer keeps.
   */
  private <T extends SnapshotUpdate<T>> T fromHead(T update, BiFunction<T, Long, T> validateFrom) {
    Snapshot head = currentSnapshot();
    return onThisThread(head == null ? update : validateFrom.apply(update, head.snapshotId()));
  }

  private static <T extends SnapshotUpdate<T>> T onThisThread(T update) {
    return update
        .scanManifestsWith(SameThreadExecutor.INSTANCE)
        .writeManifestsWith(SameThreadExecutor.INSTANCE, 1);
  }
}

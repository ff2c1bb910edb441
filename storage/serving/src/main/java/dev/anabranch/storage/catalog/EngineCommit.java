package dev.anabranch.storage.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.iceberg.ForeignMetadata;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Validates another engine's change of a table's metadata, and describes it for the commit. */
final class EngineCommit {
  private final @Nullable TableMetadata base;
  private final TableMetadata next;
  private final Tables tables;
  private final @Nullable Snapshot before;

  /** The new snapshots that lead to the current one, oldest first. */
  private final List<Snapshot> added = new ArrayList<>();

  EngineCommit(@Nullable TableMetadata base, TableMetadata next, Tables tables) {
    this.base = base;
    this.next = next;
    this.tables = tables;
    this.before = base == null ? null : base.currentSnapshot();
    Snapshot snapshot = next.currentSnapshot();
    while (snapshot != null && isNew(snapshot) && !added.contains(snapshot)) {
      added.add(0, snapshot);
      snapshot = snapshot.parentId() == null ? null : next.snapshot(snapshot.parentId());
    }
  }

  private boolean isNew(Snapshot snapshot) {
    return base == null || base.snapshot(snapshot.snapshotId()) == null;
  }

  /** Whether the rows start afresh, as after {@code CREATE OR REPLACE}. */
  boolean replaces() {
    return before != null
        && (next.currentSnapshot() == null
            || (!added.isEmpty() && added.get(0).parentId() == null));
  }

  static void checkLocation(String location, Tables tables) {
    ValidationException.check(
        tables.io().owns(location),
        "A versioned table lies in the warehouse, so its location cannot be set to %s.",
        location);
  }

  /**
   * Refuses what the warehouse could not keep safe. A vacuum keeps only each commit's current
   * snapshot, so no table refs or staged snapshots, and follows only the warehouse's manifest
   * lists.
   */
  void check() {
    checkLocation(next.location(), tables);
    ForeignMetadata.requireUnencrypted(next);
    ValidationException.check(
        base == null || next.formatVersion() <= Math.max(2, base.formatVersion()),
        "The table cannot go past format 2, which is the one that Anabranch writes and merges.");
    ValidationException.check(
        Set.of(SnapshotRef.MAIN_BRANCH).containsAll(next.refs().keySet()),
        "A versioned table has no branches or tags of its own. Use Anabranch's CREATE BRANCH and CREATE TAG.");
    ValidationException.check(
        next.changes().stream().noneMatch(this::isStaged),
        "A versioned table takes no staged snapshots. Write to an Anabranch branch, and merge that.");
    Snapshot after = next.currentSnapshot();
    ValidationException.check(
        after == null
            || isNew(after)
            || (before != null && before.snapshotId() == after.snapshotId()),
        "An older snapshot may have been vacuumed. Use Anabranch's ROLLBACK TABLE.");
    for (Snapshot snapshot :
        base == null && next.metadataFileLocation() != null ? List.<Snapshot>of() : added) {
      String list = snapshot.manifestListLocation();
      ValidationException.check(
          list != null && tables.io().owns(list) && tables.io().newInputFile(list).exists(),
          "The manifest list %s is not in the warehouse at %s.",
          list,
          tables.io().root());
      checkUnswept(snapshot);
    }
    next.statisticsFiles().forEach(file -> checkUnswept(file.path()));
    next.partitionStatisticsFiles().forEach(file -> checkUnswept(file.path()));
    if (base != null && after != null && !base.schema().sameSchema(next.schema())) {
      checkPartitionSources(after);
    }
  }

  private void checkUnswept(Snapshot snapshot) {
    checkUnswept(snapshot.manifestListLocation());
    for (ManifestFile manifest : snapshot.allManifests(tables.io())) {
      checkUnswept(manifest.path());
      if (Objects.equals(manifest.snapshotId(), snapshot.snapshotId())
          && manifest.hasAddedFiles()) {
        try (ManifestReader<? extends ContentFile<?>> files =
            manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, tables.io(), next.specsById())
                : ManifestFiles.readDeleteManifest(manifest, tables.io(), next.specsById())) {
          files
              .select(List.of(DataFile.FILE_PATH.name()))
              .forEach(file -> checkUnswept(file.location()));
        } catch (IOException e) {
          throw StoreErrors.of("read", manifest.path(), e);
        }
      }
    }
  }

  private static void checkUnswept(String file) {
    ValidationException.check(
        !TableFolder.isSwept(file),
        "%s lies below a table's location, where an orphan sweep from another branch would delete it. Use a client that follows write.data.path and write.metadata.path.",
        file);
  }

  /** Iceberg cannot read a manifest whose partition values come from a column that is gone. */
  private void checkPartitionSources(Snapshot current) {
    for (ManifestFile manifest : current.allManifests(tables.io())) {
      if (manifest.hasAddedFiles() || manifest.hasExistingFiles()) {
        for (PartitionField field : next.spec(manifest.partitionSpecId()).fields()) {
          ValidationException.check(
              field.transform().isVoid() || next.schema().findField(field.sourceId()) != null,
              "Older files are still partitioned by %s, so its column cannot be dropped. Run Anabranch's OPTIMIZE TABLE first.",
              field.name());
        }
      }
    }
  }

  private boolean isStaged(MetadataUpdate change) {
    return change instanceof MetadataUpdate.AddSnapshot add && !added.contains(add.snapshot());
  }

  /** Reserves the field ids that the engine chose, so that no other branch allocates them. */
  void claimIds(String table) {
    claim(
        IdAllocator.Kind.FIELD,
        table,
        metadata ->
            metadata.schemas().stream()
                .flatMap(schema -> TypeUtil.indexById(schema.asStruct()).keySet().stream())
                .collect(toSet()));
    claim(
        IdAllocator.Kind.PARTITION_FIELD,
        table,
        metadata ->
            metadata.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .map(PartitionField::fieldId)
                .collect(toSet()));
  }

  private void claim(
      IdAllocator.Kind kind, String table, Function<TableMetadata, Set<Integer>> idsOf) {
    TreeSet<Integer> ids = new TreeSet<>(idsOf.apply(next));
    ids.removeAll(base == null ? Set.of() : idsOf.apply(base));
    if (!ids.isEmpty() && !tables.ids().claim(kind, table, ids.first(), ids.last())) {
      throw new CommitFailedException(
          "Cannot commit: another branch has taken the field id %s. Refresh the table, and make the change again.",
          ids.first());
    }
  }

  /** What the commit did to the table, which merges and concurrent transactions go by. */
  List<TableChange> changes(TableEntry entry) {
    List<TableChange> changes = new ArrayList<>();
    if (redefines()) {
      changes.add(TableChange.of(entry.id(), TableChange.Kind.DEFINE));
    }
    boolean onlyRewrote =
        added.stream().allMatch(s -> DataOperations.REPLACE.equals(s.operation()));
    if (before != null && !added.isEmpty() && onlyRewrote) {
      ContentsPointer after = TableContents.of(next.currentSnapshot()).pointer();
      changes.add(
          TableChange.between(
              entry.id(), TableChange.Kind.REWRITE, TableContents.of(before).pointer(), after));
      return changes;
    }
    for (Snapshot snapshot : added) {
      boolean append = DataOperations.APPEND.equals(snapshot.operation());
      changes.add(
          TableChange.of(entry.id(), append ? TableChange.Kind.APPEND : TableChange.Kind.CHANGE));
      if (OverwrittenRange.isOverwrite(snapshot)) {
        changes.add(OverwrittenRange.of(tables.load(entry), snapshot));
      }
    }
    return changes;
  }

  private boolean redefines() {
    return base == null
        || !base.schema().sameSchema(next.schema())
        || !base.spec().equals(next.spec())
        || !base.sortOrder().equals(next.sortOrder())
        || !TableShape.propertiesOf(base).equals(TableShape.propertiesOf(next));
  }

  /** Such as {@code APPEND public.orders}. */
  String message(TableEntry entry) {
    String operations =
        added.stream()
            .map(
                snapshot ->
                    DataOperations.REPLACE.equals(snapshot.operation())
                        ? "rewrite"
                        : "" + snapshot.operation())
            .distinct()
            .collect(joining(", "))
            .toUpperCase(Locale.ROOT);
    String action = replaces() ? "REPLACE TABLE" : added.isEmpty() ? "ALTER TABLE" : operations;
    return action + " " + entry.displayName();
  }
}

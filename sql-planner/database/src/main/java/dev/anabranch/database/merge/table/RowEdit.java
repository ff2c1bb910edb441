package dev.anabranch.database.merge.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.database.constraint.GeneratedColumns;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.delta.FileChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.tail.SegmentFile;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.PendingDeletes;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.TableWrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;

/**
 * Collects what a merge does to the target's rows, and applies it as one snapshot. It can remove a
 * target's row, take a source's stored row, and write a new row that neither side has.
 */
final class RowEdit implements AutoCloseable {
  private final RowDeltas deltas;
  private final QueryContext context;
  private final MemoryBudget.Reservation removedMemory;
  private final MemoryBudget.Reservation takenMemory;
  private final PendingDeletes removed;
  private final PendingDeletes taken;
  private final List<Plan> newRows = new ArrayList<>();
  private final int[] scratch = new int[Batch.MAX_ROWS];

  RowEdit(RowDeltas deltas, QueryContext context) {
    this.deltas = deltas;
    this.context = context;
    this.removedMemory = context.memory().reservation("the rows that a merge removes");
    this.takenMemory = context.memory().reservation("the rows that a merge takes");
    this.removed = new PendingDeletes(removedMemory);
    this.taken = new PendingDeletes(takenMemory);
  }

  /** Applies all of the source's deletes and inserts by file position, without reading a row. */
  void applyTheirs() {
    TableDelta theirs = deltas.theirs();
    for (FileChange change : theirs.changes()) {
      removed.byFile().put(change.location(), theirs.removedPositions(change));
      taken.byFile().put(change.location(), theirs.addedPositions(change));
    }
    removed.byFile().values().removeIf(RoaringBitmap::isEmpty);
    taken.byFile().values().removeIf(RoaringBitmap::isEmpty);
  }

  /**
   * Each row of {@code edits} has the file and position of a target's row to remove, then those of
   * a source's row to take. Either file may be null, for none.
   */
  void add(Batch edits) {
    removed.add(edits.column(0), edits.column(1), edits.size(), scratch);
    taken.add(edits.column(2), edits.column(3), edits.size(), scratch);
  }

  void write(Plan rows) {
    newRows.add(rows);
  }

  /**
   * The target's {@linkplain RowDeltas#affected affected} rows that this edit has not removed so
   * far.
   */
  List<RowSource> ourSurvivors() {
    return deltas.affectedExcept(removed.byFile());
  }

  /** All the rows of the target that it has not removed so far. */
  RowSource allSurvivors(VersionedTable ours) {
    TableDelta all =
        new TableSnapshot(ours, ContentsPointer.EMPTY)
            .deltaTo(TableSnapshot.of(ours), deltas.columns(), context);
    return deltas.oursExcept(removed.byFile(), all);
  }

  /** The source's rows that the merge takes so far. */
  RowSource takenRows() {
    List<FileRows> rows = new ArrayList<>();
    for (FileChange change : deltas.theirs().changes()) {
      RoaringBitmap positions = taken.byFile().getOrDefault(change.location(), new RoaringBitmap());
      RowDeltas.addRows(rows, change.to(), positions.clone());
    }
    return deltas.theirRows().only(deltas.theirRows().name(), rows);
  }

  /** Also removes these rows of the target. */
  void remove(LocatedRows rows) {
    collect(rows, removed);
  }

  /** Does not take these rows of the source after all. */
  void exclude(LocatedRows rows) {
    try (MemoryBudget.Reservation memory = context.memory().reservation("the rows to rewrite")) {
      PendingDeletes left = new PendingDeletes(memory);
      collect(rows, left);
      left.byFile().forEach((file, gone) -> requireNonNull(taken.byFile().get(file)).andNot(gone));
    }
    taken.byFile().values().removeIf(RoaringBitmap::isEmpty);
  }

  private void collect(LocatedRows rows, PendingDeletes into) {
    Plan places = Cells.select(rows.plan(), List.of(rows.file(), rows.position()));
    try (BatchStream batches = context.run(places)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        into.add(batch.column(0), batch.column(1), batch.size(), scratch);
      }
    }
  }

  /** Changes {@code table}, which has the target's rows and the merged shape. */
  void applyTo(VersionedTable table, VersionedTable theirs) {
    boolean reusable = canReuseFiles(table, theirs);
    List<FileRows> copied = new ArrayList<>();
    Map<DataFile, RoaringBitmap> reused = new LinkedHashMap<>();
    for (FileChange change : deltas.theirs().changes()) {
      RoaringBitmap positions = taken.byFile().get(change.location());
      LiveFile live = change.to();
      if (positions == null || live == null) {
        continue;
      }
      long rows = live.file().recordCount();
      Optional<PartitionSpec> spec =
          reusable && isWorthReusing(live, positions) && !deltas.oursHas(change)
              ? table.adopt(requireNonNull(theirs.specs().get(live.file().specId())))
              : Optional.empty();
      if (spec.isPresent()) {
        reused.put(describe(live.file(), spec.get()), RoaringBitmap.flip(positions, 0, rows));
      } else {
        RowDeltas.addRows(copied, live, positions);
      }
    }
    if (!copied.isEmpty()) {
      LocatedRows rows = LocatedRows.of(deltas.theirRows().only(theirs.name(), copied));
      write(Plan.Project.keep(rows.plan(), rows.values()));
    }
    try (TableWrite write = WritePlans.open(table, context)) {
      write.deletedRows().byFile().putAll(removed.byFile());
      // A reused file gets a new sequence number, so its old delete files no longer apply. The rows
      // that are not taken get new position deletes.
      reused.forEach(write::add);
      if (!newRows.isEmpty()) {
        Plan rows = assignedTo(table, Cells.union(newRows));
        GeneratedColumns generated = TableRules.of(table, context).generated();
        WritePlans.write(
            generated.isEmpty() ? rows : Cells.select(rows, generated.compute(rows.columns())),
            table,
            write.rows(),
            context);
      }
      Snapshot before = table.currentSnapshot();
      write.commit();
      Rewrites.applyDeletes(table, before, WritePlans.resources(context));
      write.keep();
    }
  }

  /**
   * Whether the source's data files can join the table as they are. They must have its generated
   * columns, no value too wide for the merged type, and no field id that the table has never had: a
   * later column could get that id, and would show the old values.
   */
  private static boolean canReuseFiles(VersionedTable table, VersionedTable theirs) {
    // An unsaved table is a rebuilt one's copy, whose files are temporary.
    if (theirs.isNew() || !table.definition().generated().equals(theirs.definition().generated())) {
      return false;
    }
    Set<Integer> partitionSources =
        theirs.specs().values().stream()
            .flatMap(spec -> spec.fields().stream())
            .map(PartitionField::sourceId)
            .collect(toSet());
    for (NestedField field : theirs.schema().columns()) {
      NestedField here = table.schema().findField(field.fieldId());
      if (here != null) {
        DataType from = IcebergTypes.toSql(field, theirs.definition());
        DataType to = IcebergTypes.toSql(here, table.definition());
        if (!IcebergTypes.holdsAllOf(to, from)
            || (partitionSources.contains(field.fieldId()) && !here.type().equals(field.type()))) {
          return false;
        }
      }
    }
    return Stream.concat(
            theirs.shape().fieldIds().stream(), theirs.entry().droppedFieldIds().stream())
        .allMatch(table::hasOrDroppedField);
  }

  /** A file that is mostly deleted costs every later scan more than copying its rows costs once. */
  private static boolean isWorthReusing(LiveFile live, RoaringBitmap positions) {
    return !(live.file() instanceof SegmentFile)
        && 2 * positions.getLongCardinality() >= live.file().recordCount()
        && live.deletes().stream().noneMatch(d -> d.content() == FileContent.EQUALITY_DELETES);
  }

  /**
   * The file's entry for the target's manifest. It gets the target's spec id and no sort order id,
   * since both ids differ between branches.
   */
  private static DataFile describe(DataFile file, PartitionSpec spec) {
    Metrics metrics =
        new Metrics(
            file.recordCount(),
            file.columnSizes(),
            file.valueCounts(),
            file.nullValueCounts(),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds());
    return DataFiles.builder(spec)
        .withPath(file.location())
        .withFormat(file.format())
        .withPartition(file.partition())
        .withFileSizeInBytes(file.fileSizeInBytes())
        .withMetrics(metrics)
        .withSplitOffsets(file.splitOffsets())
        .build();
  }

  static Plan assignedTo(VersionedTable table, Plan rows) {
    List<Expr> values = new ArrayList<>();
    for (Field column : table.columns()) {
      Column value = rows.columns().get(values.size());
      values.add(
          value.type().equals(column.type())
              ? value
              : new Expr.Cast(value, column.type(), Expr.Cast.Mode.ASSIGNMENT));
    }
    return Cells.select(rows, values);
  }

  @Override
  public void close() {
    removedMemory.close();
    takenMemory.close();
  }
}

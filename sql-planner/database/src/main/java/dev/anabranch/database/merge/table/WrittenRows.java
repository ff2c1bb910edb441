package dev.anabranch.database.merge.table;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The stored rows that a table lost and gained between two versions, less what compactions moved.
 * Finding them reads no row, and runs no operator.
 *
 * @param columns those of the later version, each in a type that holds its earlier values too
 */
public record WrittenRows(
    List<NestedField> columns, List<RowSource> removed, List<RowSource> added) {

  /** {@code recorded} is what was done to tables in between, or else empty. */
  public static WrittenRows between(
      VersionedTable before,
      VersionedTable after,
      List<TableChange> recorded,
      Horizon horizon,
      WriteResources resources) {
    boolean sameColumns = before.schema() == after.schema();
    List<NestedField> columns =
        sameColumns
            ? after.schema().columns()
            : new TableVersions(before, before, after).widest(after.schema().columns());
    WrittenRows rows = new WrittenRows(columns, new ArrayList<>(1), new ArrayList<>(1));
    for (WriteSet.Span span : WriteSet.stored(before, after, recorded, horizon).spans()) {
      TableDelta delta =
          TableDelta.between(
              sameColumns
                  ? resources.read(after, span.before().contents())
                  : span.before().read(columns, resources.cache()),
              sameColumns
                  ? resources.read(after, span.after().contents())
                  : span.after().read(columns, resources.cache()),
              resources.memory());
      addUnlessEmpty(delta.removed(), rows.removed);
      addUnlessEmpty(delta.added(), rows.added);
    }
    return rows;
  }

  private static void addUnlessEmpty(RowSource rows, List<RowSource> all) {
    if (!MergeQueries.isEmpty(rows)) {
      all.add(rows);
    }
  }

  public long count() {
    double count = 0;
    for (List<RowSource> side : List.of(removed, added)) {
      for (RowSource rows : side) {
        count += rows.estimatedRows();
      }
    }
    return (long) count;
  }

  public List<Integer> positions(List<Integer> fieldIds) {
    return TableVersions.positions(fieldIds, columns);
  }

  /** Passes some columns of the removed rows with -1, and of the added ones with 1. */
  public void forEach(List<Integer> positions, MemoryBudget memory, ObjIntConsumer<Batch> reader) {
    removed.forEach(
        rows ->
            TableRows.forEach(
                rows, positions, Pruning.KEEP_ALL, memory, batch -> reader.accept(batch, -1)));
    added.forEach(
        rows ->
            TableRows.forEach(
                rows, positions, Pruning.KEEP_ALL, memory, batch -> reader.accept(batch, 1)));
  }
}

package dev.anabranch.database.rowlock;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.lock.Lockable;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/** The columns by which a table's rows are locked: its primary key, or else all of them. */
record RowIdentity(List<Integer> fieldIds, List<Integer> positions) {
  /** In the order of the table's columns. */
  static RowIdentity of(VersionedTable table) {
    List<Integer> key = table.definition().primaryKey().map(Constraint::fieldIds).orElse(null);
    List<Integer> fieldIds = new ArrayList<>();
    for (NestedField column : table.schema().columns()) {
      if (key == null || key.contains(column.fieldId())) {
        fieldIds.add(column.fieldId());
      }
    }
    return new RowIdentity(fieldIds, TableRows.positions(table, fieldIds));
  }

  /** {@code rows} has the table's columns. */
  long hash(Batch rows, int row) {
    return Lockable.hash(
        positions.stream().map(rows::column).toArray(Vector[]::new), fieldIds, row);
  }
}

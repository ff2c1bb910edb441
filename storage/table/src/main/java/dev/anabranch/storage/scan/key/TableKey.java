package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Columns by which a table's rows are looked up.
 *
 * @param positions where they are among the table's columns
 * @param declared false for the leading columns of a longer key, whose indexes are never stored
 */
public record TableKey(List<Integer> positions, boolean unique, boolean declared) {
  /**
   * The table's unique keys, indexes and enforced foreign keys, but for those on nested columns.
   */
  public static List<TableKey> allOf(Table table, Schema schema) {
    if (!(table instanceof VersionedTable versioned)) {
      return List.of();
    }
    List<TableKey> keys = new ArrayList<>();
    for (Constraint constraint : versioned.definition().constraints()) {
      boolean unique =
          constraint instanceof Constraint.PrimaryKey || constraint instanceof Constraint.Unique;
      boolean referring = constraint instanceof Constraint.ForeignKey key && key.rules().enforced();
      List<Integer> fieldIds =
          constraint instanceof Constraint.Computed computed
              ? computed.indexed()
              : unique || referring || constraint instanceof Constraint.Index
                  ? constraint.fieldIds()
                  : List.of();
      if (!fieldIds.isEmpty()) {
        List<Integer> positions = positionsOf(fieldIds, schema.columns());
        if (positions.size() == fieldIds.size()) {
          keys.add(new TableKey(positions, unique, true));
        }
      }
    }
    // A foreign key may have the columns of an index, or of another key.
    for (int i = keys.size() - 1; i >= 0 && keys.size() > 1; i--) {
      TableKey key = keys.get(i);
      if (!key.unique
          && keys.stream().filter(other -> other.positions.equals(key.positions)).count() > 1) {
        keys.remove(i);
      }
    }
    return keys;
  }

  private static List<Integer> positionsOf(List<Integer> fieldIds, List<NestedField> columns) {
    List<Integer> positions = new ArrayList<>(fieldIds.size());
    for (int fieldId : fieldIds) {
      for (int position = 0; position < columns.size(); position++) {
        NestedField column = columns.get(position);
        if (column.fieldId() == fieldId && column.type().isPrimitiveType()) {
          positions.add(position);
          break;
        }
      }
    }
    return positions;
  }

  TableKey prefix(int length) {
    return length == positions.size()
        ? this
        : new TableKey(positions.subList(0, length), false, false);
  }

  /** Whether a look-up by this key is likely to find fewer rows, or find them sooner. */
  boolean isBetterThan(TableKey other) {
    if (unique != other.unique) {
      return unique;
    }
    return positions.size() == other.positions.size()
        ? declared && !other.declared
        : !unique && positions.size() > other.positions.size();
  }

  /** Picks the key's elements from a list that has one for each column of the table. */
  <T> List<T> of(List<T> row) {
    return positions.stream().map(row::get).toList();
  }
}

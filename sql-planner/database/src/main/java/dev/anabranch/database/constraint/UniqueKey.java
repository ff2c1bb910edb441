package dev.anabranch.database.constraint;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import java.util.ArrayList;
import java.util.List;

/**
 * A primary key or a {@code UNIQUE} constraint. Keys that contain a null are all distinct.
 *
 * @param positions the positions of its columns in the table
 */
public record UniqueKey(String name, boolean primary, List<Integer> positions) {
  public static List<UniqueKey> allOf(VersionedTable table) {
    return table.definition().constraints().stream()
        .filter(key -> key instanceof Constraint.PrimaryKey || key instanceof Constraint.Unique)
        .map(
            key ->
                new UniqueKey(
                    key.name(),
                    key instanceof Constraint.PrimaryKey,
                    TableRows.positions(table, key.fieldIds())))
        .toList();
  }

  /** Picks the key's elements from a list that has one for each column of the table. */
  public <T> List<T> of(List<T> row) {
    List<T> picked = new ArrayList<>(positions.size());
    for (int position : positions) {
      picked.add(row.get(position));
    }
    return picked;
  }
}

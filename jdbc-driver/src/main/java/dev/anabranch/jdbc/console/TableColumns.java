package dev.anabranch.jdbc.console;

import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The field ids of one version of a table, which identify its columns across renames. */
record TableColumns(Map<String, Integer> ids, List<Integer> key) {
  static TableColumns of(WarehouseReader reader, @Nullable TableEntry table) {
    if (table == null) {
      return new TableColumns(Map.of(), List.of());
    }
    TableShape shape = reader.warehouse.tables().load(table).shape();
    return new TableColumns(shape.columnIds(), shape.key());
  }

  boolean isKey(String name) {
    return key.contains(ids.getOrDefault(name, -1));
  }
}

package dev.anabranch.planner.system;

import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.storage.iceberg.IcebergTypes;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One column of a table or view, as the system tables and {@code DESCRIBE} show it. */
public record ColumnFacts(
    RelationEntry relation,
    int position,
    String name,
    DataType type,
    boolean nullable,
    @Nullable String defaultSql,
    boolean identity,
    boolean inKey,
    @Nullable String comment) {
  public static List<ColumnFacts> ofTable(VersionedTable table) {
    TableDefinition definition = table.definition();
    List<ColumnFacts> facts = new ArrayList<>();
    for (Types.NestedField column : table.schema().columns()) {
      int id = column.fieldId();
      facts.add(
          new ColumnFacts(
              table.entry(),
              facts.size() + 1,
              column.name(),
              IcebergTypes.toSql(column, definition.lengths()),
              column.isOptional(),
              definition.defaults().get(id),
              definition.identities().containsKey(id),
              table.schema().identifierFieldIds().contains(id),
              column.doc()));
    }
    return facts;
  }

  public static List<ColumnFacts> ofView(ViewEntry view, List<ResultColumn> columns) {
    List<ColumnFacts> facts = new ArrayList<>();
    for (ResultColumn column : columns) {
      int index = facts.size();
      String name = index < view.columns().size() ? view.columns().get(index) : column.label();
      facts.add(
          new ColumnFacts(
              view, index + 1, name, column.type(), column.nullable(), null, false, false, null));
    }
    return facts;
  }
}

package dev.anabranch.database.diff;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.iceberg.type.NestedTypes;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * One state of a table, in the columns that a diff reads. Where a struct has gained, lost or
 * renamed fields, both states are read in one type, so that its fields pair by id.
 */
record DiffVersion(VersionedTable table, Schema schema, List<Field> columns) {
  /** {@code table} is one of the other two. */
  static DiffVersion of(VersionedTable table, VersionedTable from, VersionedTable to) {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    if (from.entry().id().equals(to.entry().id())) {
      Set<Integer> dropped = new HashSet<>(from.entry().droppedFieldIds());
      dropped.addAll(to.entry().droppedFieldIds());
      columns.replaceAll(
          column -> {
            Type before = from.schema().findType(column.fieldId());
            Type after = to.schema().findType(column.fieldId());
            return before == null
                    || after == null
                    || after.isPrimitiveType()
                    || before.equals(after)
                ? column
                : NestedField.from(column).ofType(union(before, after, dropped)).build();
          });
    }
    return columns.equals(table.schema().columns())
        ? new DiffVersion(table, table.schema(), table.columns())
        : new DiffVersion(
            table, new Schema(columns), IcebergTypes.toSql(columns, table.definition()));
  }

  private static Type union(Type from, Type to, Set<Integer> dropped) {
    if (to.isPrimitiveType()) {
      return TypeUtil.isPromotionAllowed(from, to.asPrimitiveType()) ? to : from;
    }
    Map<Integer, NestedField> parts = new LinkedHashMap<>();
    for (NestedField part : to.asNestedType().fields()) {
      NestedField old = from.asNestedType().field(part.fieldId());
      parts.put(
          part.fieldId(),
          old == null
              ? part.asOptional()
              : NestedField.from(part).ofType(union(old.type(), part.type(), dropped)).build());
    }
    from.asNestedType().fields().stream()
        .filter(old -> parts.values().stream().noneMatch(part -> part.name().equals(old.name())))
        .forEach(old -> parts.putIfAbsent(old.fieldId(), old.asOptional()));
    if (!dropped.containsAll(parts.keySet())) {
      parts.keySet().removeAll(dropped);
    }
    return NestedTypes.withParts(to, List.copyOf(parts.values()));
  }

  TableSource rows(boolean exists, MergeContext context) {
    return new TableSource(
        table.entry().displayName(),
        table,
        exists ? table.contents() : TableContents.EMPTY,
        schema,
        columns,
        context.scanCache());
  }

  /** By field id, in the table's order. */
  Map<Integer, Field> fields() {
    Map<Integer, Field> fields = new LinkedHashMap<>();
    columns.forEach(column -> fields.put(schema.columns().get(fields.size()).fieldId(), column));
    return fields;
  }
}

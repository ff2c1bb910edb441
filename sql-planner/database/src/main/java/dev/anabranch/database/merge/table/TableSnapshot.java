package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.IcebergTypes;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table's rows at one snapshot, which need not be listed in the table's metadata any more. */
public record TableSnapshot(VersionedTable table, @Nullable Snapshot snapshot) {
  public static TableSnapshot of(VersionedTable table) {
    return new TableSnapshot(table, table.currentSnapshot());
  }

  public static TableSnapshot at(VersionedTable table, @Nullable String manifestList) {
    return new TableSnapshot(table, manifestList == null ? null : table.snapshotOf(manifestList));
  }

  public @Nullable String manifestList() {
    return snapshot == null ? null : snapshot.manifestListLocation();
  }

  /** The rows as these columns, matched by id. A column that a file lacks is null. */
  TableSource read(List<NestedField> columns, QueryContext context) {
    Schema schema = new Schema(columns.stream().map(NestedField::asOptional).toList());
    List<Field> fields = IcebergTypes.toSql(columns, Map.of());
    return new TableSource(table.name(), table, snapshot, schema, fields, context.scanCache());
  }

  /** The stored rows that {@code later} lost and gained, as these columns. */
  public TableDelta deltaTo(TableSnapshot later, List<NestedField> columns, QueryContext context) {
    return TableDelta.between(
        read(columns, context), later.read(columns, context), context.memory());
  }
}

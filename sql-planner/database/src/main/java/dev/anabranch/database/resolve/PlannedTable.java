package dev.anabranch.database.resolve;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;

/** All of a table that a plan may depend on. It holds none of its rows or files. */
public record PlannedTable(
    String id,
    String schemaName,
    String name,
    Schema schema,
    TableDefinition definition,
    PartitionSpec partitioning,
    SortOrder order) {
  public static PlannedTable of(VersionedTable table) {
    TableEntry entry = table.entry();
    return new PlannedTable(
        entry.id(),
        entry.schema(),
        entry.name(),
        table.schema(),
        table.definition(),
        table.spec(),
        table.sortOrder());
  }

  public boolean describes(VersionedTable table) {
    TableEntry entry = table.entry();
    return id.equals(entry.id())
        && name.equals(entry.name())
        && schemaName.equals(entry.schema())
        && (schema == table.schema() || schema.sameSchema(table.schema()))
        && definition.equals(table.definition())
        && partitioning.equals(table.spec())
        && order.equals(table.sortOrder());
  }
}

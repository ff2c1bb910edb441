package dev.anabranch.storage.metadata;

import java.util.List;
import java.util.Objects;

/**
 * One state of a table.
 *
 * @param id what the table is known by on every branch, whatever it is renamed to
 * @param metadata the key of its Iceberg metadata file below the warehouse's root, or the location
 *     of one elsewhere
 * @param droppedFieldIds the ids of the columns that it once had, in ascending order
 * @param loads what was loaded into it
 */
public record TableEntry(
    String schema,
    String name,
    String id,
    String metadata,
    TableDefinition definition,
    List<Integer> droppedFieldIds,
    Loads loads)
    implements RelationEntry {
  public TableEntry {
    droppedFieldIds = droppedFieldIds.stream().distinct().sorted().toList();
    loads = Objects.requireNonNullElse(loads, Loads.NONE);
  }

  public TableEntry stored(String metadata, Loads loads) {
    return new TableEntry(schema, name, id, metadata, definition, droppedFieldIds, loads);
  }

  public TableEntry renamed(String schema, String name) {
    return new TableEntry(schema, name, id, metadata, definition, droppedFieldIds, loads);
  }

  @Override
  public String noun() {
    return "table";
  }
}

package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;

/**
 * One state of a table.
 *
 * @param id what the table is known by on every branch, whatever it is renamed to
 * @param droppedFieldIds the ids of the columns that it once had, in ascending order
 * @param loads what was loaded into it
 */
public record TableEntry(
    String schema,
    String name,
    String id,
    @JsonProperty("metadata") TableHandle handle,
    TableDefinition definition,
    List<Integer> droppedFieldIds,
    Loads loads)
    implements RelationEntry {
  public TableEntry {
    droppedFieldIds =
        droppedFieldIds.isEmpty()
            ? List.of()
            : droppedFieldIds.stream().distinct().sorted().toList();
    loads = Objects.requireNonNullElse(loads, Loads.NONE);
  }

  /** A table with no constraints, defaults, dropped columns or loads. */
  public static TableEntry blank(String schema, String name, String id, TableHandle handle) {
    return new TableEntry(schema, name, id, handle, TableDefinition.EMPTY, List.of(), Loads.NONE);
  }

  public TableEntry stored(TableHandle handle, Loads loads) {
    return new TableEntry(schema, name, id, handle, definition, droppedFieldIds, loads);
  }

  public boolean equalsButForHandle(TableEntry other) {
    return stored(other.handle, loads).equals(other);
  }

  public TableEntry renamed(String schema, String name) {
    return new TableEntry(schema, name, id, handle, definition, droppedFieldIds, loads);
  }

  @Override
  public String noun() {
    return "table";
  }

  /** For a change that Iceberg's metadata has no part in. */
  public TableEntry defined(TableDefinition other) {
    return new TableEntry(schema, name, id, handle, other, droppedFieldIds, loads);
  }

  /** The log's key of the counter that an identity column began with. */
  public String counterOf(int fieldId) {
    return "identity/" + id + "/" + fieldId;
  }
}

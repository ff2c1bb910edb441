package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The warehouse's handle of a table, and the only one that a commit stores.
 *
 * @param path of a metadata file: relative to the warehouse's root, or absolute if it is elsewhere
 */
public record MetadataPointer(@JsonValue String path) implements TableHandle {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public MetadataPointer {}

  /** The entry must be a saved table of the warehouse. */
  public static String pathOf(TableEntry entry) {
    return ((MetadataPointer) entry.handle()).path();
  }
}

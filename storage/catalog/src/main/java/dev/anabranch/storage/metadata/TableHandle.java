package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;

/**
 * Stands for one state of a table's Iceberg metadata. Only the catalog that made a handle looks
 * inside it; to everyone else, equal handles are the same state.
 */
@JsonDeserialize(as = MetadataPointer.class)
public interface TableHandle {
  /** The handle of a new table, which no catalog holds yet. */
  enum Draft implements TableHandle {
    UNSAVED
  }
}

package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;

/**
 * An opaque reference to one version of a table's Iceberg metadata. Only the catalog that made a
 * handle looks inside it; for everyone else, equal handles mean the same version.
 */
@JsonDeserialize(as = MetadataPointer.class)
public interface TableHandle {
  /** The handle of a new table, which no catalog holds yet. */
  enum Draft implements TableHandle {
    UNSAVED
  }
}

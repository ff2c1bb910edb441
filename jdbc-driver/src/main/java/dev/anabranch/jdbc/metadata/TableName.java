package dev.anabranch.jdbc.metadata;

import dev.anabranch.planner.system.SystemTables;
import dev.anabranch.storage.metadata.RelationEntry;

/** A table or view in a catalog. */
record TableName(String catalog, String schema, String name) {
  static TableName of(SystemTables catalog, RelationEntry relation) {
    return new TableName(catalog.catalog(), relation.schema(), relation.name());
  }
}

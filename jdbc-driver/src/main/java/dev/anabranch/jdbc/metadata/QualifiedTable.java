package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.SystemTables;
import dev.anabranch.storage.metadata.RelationEntry;

/** A table or view in a catalog. */
record QualifiedTable(String catalog, String schema, String name) {
  static QualifiedTable of(SystemTables catalog, RelationEntry relation) {
    return new QualifiedTable(catalog.catalog(), relation.schema(), relation.name());
  }
}

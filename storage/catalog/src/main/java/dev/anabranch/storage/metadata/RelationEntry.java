package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;

/** A table or a view. A table and a view in one schema cannot have the same name. */
public sealed interface RelationEntry extends SchemaMember permits TableEntry, ViewEntry {

  static String keyOf(String schema, String name) {
    return "relation/" + Names.quote(Names.fold(schema)) + "." + Names.fold(name);
  }

  @Override
  default String key() {
    return keyOf(schema(), name());
  }
}

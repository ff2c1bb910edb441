package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;

/** A schema. Its tables and views are entries of their own. */
public record SchemaEntry(String name) implements CatalogEntry {
  public static String keyOf(String name) {
    return "#schema/" + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(name);
  }
}

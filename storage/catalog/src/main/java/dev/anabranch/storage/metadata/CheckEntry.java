package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;

/**
 * A query that must return no rows before a merge may land.
 *
 * @param defaultSchema where the query's unqualified names are looked up
 */
public record CheckEntry(String name, String sql, String defaultSchema) implements CatalogEntry {
  public static String keyOf(String name) {
    return "#check/" + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(name);
  }

  @Override
  public String noun() {
    return "check";
  }
}

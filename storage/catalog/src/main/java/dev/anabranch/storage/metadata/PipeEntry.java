package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;

/**
 * A stored {@code COPY INTO} or {@code SYNC}.
 *
 * @param defaultSchema where the statement's unqualified names are looked up
 */
public record PipeEntry(String name, String sql, String defaultSchema) implements CatalogEntry {
  public static String keyOf(String name) {
    return "#pipe/" + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(name);
  }

  @Override
  public String noun() {
    return "pipe";
  }
}

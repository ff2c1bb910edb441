package dev.anabranch.jdbc.review;

import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.SchemaMember;
import org.jspecify.annotations.Nullable;

/**
 * The object that a change or a conflict is about.
 *
 * @param id tells it from any other object of that name
 */
public record Subject(String id, String kind, @Nullable String schema, String name) {
  static Subject of(CatalogEntry entry) {
    return new Subject(
        entry.identity(),
        entry.noun(),
        entry instanceof SchemaMember member ? member.schema() : null,
        entry.name());
  }

  public String displayName() {
    return schema == null ? name : schema + "." + name;
  }
}

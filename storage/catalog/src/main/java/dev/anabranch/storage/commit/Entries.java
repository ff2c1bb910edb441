package dev.anabranch.storage.commit;

import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a {@link CatalogState} holds: a commit's tree, or the objects of an attached catalog. */
public interface Entries {
  Optional<CatalogEntry> get(String key);

  default Optional<CatalogEntry> schema(String name) {
    return get(SchemaEntry.keyOf(name));
  }

  default Optional<CatalogEntry> relation(String schema, String name) {
    return get(RelationEntry.keyOf(schema, name));
  }

  /** In order of key. */
  <T extends CatalogEntry> List<T> list(Class<T> kind);

  default List<RelationEntry> relations(Predicate<String> schemas) {
    return list(RelationEntry.class).stream()
        .filter(entry -> schemas.test(entry.schema()))
        .toList();
  }

  default List<RelationEntry> relationsIn(String schema) {
    return relations(other -> Names.same(other, schema));
  }

  /** Those worth comparing with a misspelt name of this schema. */
  default List<RelationEntry> suggestionCandidates(String schema) {
    return list(RelationEntry.class);
  }

  /** An attached catalog has none. */
  default boolean hasForeignKeys() {
    return false;
  }

  default List<SequenceEntry> sequences() {
    return List.of();
  }

  /** The tables with a foreign key that may refer to this one. */
  default List<TableEntry> referringTo(TableEntry parent) {
    return List.of();
  }

  Entries with(CatalogEntry entry);

  Entries without(CatalogEntry entry);

  /** {@code other} must come from the same catalog. */
  List<Trie.Difference<CatalogEntry>> diff(Entries other);
}

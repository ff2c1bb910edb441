package dev.anabranch.storage.attached;

import static java.util.Comparator.comparing;

import dev.anabranch.storage.commit.Entries;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The server's schemas and tables, overlaid with a transaction's edits. A table that was only
 * listed has just its name.
 *
 * @param edits by key; empty for what was dropped
 */
record AttachedEntries(AttachedView source, Map<String, Optional<CatalogEntry>> edits)
    implements Entries {
  /**
   * Finds only what was already looked up by name: a key is in lower case, and a server may not be.
   */
  @Override
  public Optional<CatalogEntry> get(String key) {
    return edits.getOrDefault(key, source.seen(key));
  }

  @Override
  public Optional<CatalogEntry> schema(String name) {
    return edits.getOrDefault(SchemaEntry.keyOf(name), source.schema(name));
  }

  @Override
  public Optional<CatalogEntry> relation(String schema, String name) {
    return edits.getOrDefault(RelationEntry.keyOf(schema, name), source.table(schema, name));
  }

  @Override
  public <T extends CatalogEntry> List<T> list(Class<T> kind) {
    List<CatalogEntry> listed = new ArrayList<>();
    if (kind.isAssignableFrom(SchemaEntry.class)) {
      source
          .objects()
          .namespaces()
          .forEach(namespace -> listed.add(new SchemaEntry(namespace.toString())));
    }
    if (kind.isAssignableFrom(TableEntry.class)) {
      listed.addAll(relations(schema -> true));
    }
    return edited(listed.stream(), kind).toList();
  }

  @Override
  public List<RelationEntry> relations(Predicate<String> schemas) {
    return tables(
        source.objects().namespaces().stream()
            .filter(namespace -> schemas.test(namespace.toString()))
            .map(source.objects()::visibleTablesIn),
        schemas);
  }

  @Override
  public List<RelationEntry> relationsIn(String schema) {
    return tables(
        source.objects().namespace(schema).stream().map(source.objects()::tablesIn),
        other -> Names.same(other, schema));
  }

  /** Only this schema's: a server may have thousands of schemas, each a request to list. */
  @Override
  public List<RelationEntry> suggestionCandidates(String schema) {
    return relationsIn(schema);
  }

  private List<RelationEntry> tables(
      Stream<List<TableIdentifier>> listings, Predicate<String> schemas) {
    Stream<CatalogEntry> listed =
        listings
            .flatMap(List::stream)
            .map(table -> AttachedView.entry(table, ServerHandle.Listed.NOT_LOADED));
    return edited(listed, RelationEntry.class)
        .filter(entry -> schemas.test(entry.schema()))
        .toList();
  }

  private <T extends CatalogEntry> Stream<T> edited(Stream<CatalogEntry> listed, Class<T> kind) {
    return Stream.concat(
            listed.filter(entry -> !edits.containsKey(entry.key())),
            edits.values().stream().flatMap(Optional::stream))
        .filter(kind::isInstance)
        .map(kind::cast)
        .sorted(comparing(CatalogEntry::key));
  }

  @Override
  public Entries with(CatalogEntry entry) {
    return edit(entry, Optional.of(entry));
  }

  @Override
  public Entries without(CatalogEntry entry) {
    return edit(entry, Optional.empty());
  }

  private Entries edit(CatalogEntry entry, Optional<CatalogEntry> outcome) {
    // Look the name up first, so that a diff knows what the edit replaces.
    if (entry instanceof TableEntry table) {
      source.table(table.schema(), table.name());
    } else if (entry instanceof SchemaEntry) {
      source.schema(entry.name());
    } else {
      throw SqlState.NOT_SUPPORTED.error(
          "The catalog '%s' holds only schemas and tables. Create %s in the warehouse, where it can name them.",
          source.name(), entry.name());
    }
    Map<String, Optional<CatalogEntry>> more = new HashMap<>(edits);
    more.put(entry.key(), outcome);
    return new AttachedEntries(source, more);
  }

  @Override
  public List<Trie.Difference<CatalogEntry>> diff(Entries other) {
    return Stream.concat(edits.keySet().stream(), ((AttachedEntries) other).edits.keySet().stream())
        .distinct()
        .filter(key -> !get(key).equals(other.get(key)))
        .map(
            key ->
                new Trie.Difference<CatalogEntry>(
                    key, get(key).orElse(null), other.get(key).orElse(null)))
        .toList();
  }
}

package dev.anabranch.storage.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie.Difference;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Namespace;

/** Applies Nessie's diff of other programs' commits to a catalog state. Reads no table's files. */
final class StateImport {
  private final CatalogState before;
  private final Tables tables;
  private CatalogState state;
  private @Nullable CatalogState source;

  /** A table that was created under this key, or renamed to it. */
  private record Arrival(ContentKey key, IcebergTable content) {
    String relation() {
      return RelationEntry.keyOf(ContentKeys.schemaOfTable(key), key.getName());
    }
  }

  StateImport(CatalogState before, Tables tables) {
    this.before = before;
    this.tables = tables;
    this.state = before;
  }

  /**
   * Applies a merge or transplant that Nessie made. What Nessie does not store, such as views and
   * constraints, is taken from the source, unless the target has changed it too.
   */
  CatalogState merging(CatalogState base, CatalogState source, List<DiffEntry> changes) {
    this.source = source;
    List<Difference<CatalogEntry>> unopposed =
        base.diff(source).stream()
            .filter(one -> Objects.equals(one.before(), before.entry(one.key()).orElse(null)))
            .toList();
    for (Difference<CatalogEntry> one : unopposed) {
      if (one.before() instanceof TableEntry old
          && one.after() instanceof TableEntry table
          && old.handle().equals(table.handle())
          && old.displayName().equals(table.displayName())) {
        state = state.with(table);
      } else if (one.before() != null && isUnknownToNessie(one.before())) {
        state = state.without(one.before());
      }
    }
    following(changes);
    for (Difference<CatalogEntry> one : unopposed) {
      if (one.after() != null
          && isUnknownToNessie(one.after())
          && state.entry(one.key()).isEmpty()) {
        add(one.after());
      }
    }
    return state;
  }

  private static boolean isUnknownToNessie(CatalogEntry entry) {
    return !(entry instanceof TableEntry || entry instanceof SchemaEntry);
  }

  CatalogState following(List<DiffEntry> changes) {
    CatalogState start = state;
    Map<String, TableEntry> leftByContentId = new HashMap<>();
    List<Arrival> arrivals = new ArrayList<>();
    for (DiffEntry change : changes) {
      TableEntry old = null;
      if (change.getFrom() instanceof IcebergTable from) {
        old = entryIn(start, change.getKey(), from).orElse(null);
        if (old != null) {
          state = state.without(old);
          leftByContentId.put(from.getId(), old);
        }
      }
      if (change.getTo() instanceof IcebergTable to) {
        if (old != null && old == leftByContentId.get(to.getId())) {
          TableEntry same = old;
          TableEntry model =
              inSource(change.getKey(), to).filter(one -> one.id().equals(same.id())).orElse(old);
          add(entryLike(model, old.schema(), old.name(), old.id(), to));
        } else {
          arrivals.add(new Arrival(change.getKey(), to));
        }
      } else if (change.getTo() instanceof Namespace) {
        addSchema(ContentKeys.schemaOf(change.getKey()));
      }
    }
    if (!arrivals.isEmpty()) {
      place(arrivals, leftByContentId);
    }
    changes.stream()
        .filter(one -> one.getFrom() instanceof Namespace && !(one.getTo() instanceof Namespace))
        .forEach(one -> dropSchema(ContentKeys.schemaOf(one.getKey())));
    return state;
  }

  /**
   * Names the new tables. If names clash in SQL, every newcomer gets a suffix, so that an existing
   * name never comes to mean another table.
   */
  private void place(List<Arrival> arrivals, Map<String, TableEntry> leftByContentId) {
    Map<String, Long> claims = arrivals.stream().collect(groupingBy(Arrival::relation, counting()));
    Set<String> ids =
        state.entries(TableEntry.class).stream()
            .map(TableEntry::id)
            .collect(toCollection(HashSet::new));
    for (Arrival arrival : arrivals) {
      ContentKey key = arrival.key();
      IcebergTable content = arrival.content();
      TableEntry model = inSource(key, content).orElse(leftByContentId.get(content.getId()));
      String id = model == null ? content.getId() : model.id();
      if (!ids.add(id)) {
        id = UUID.nameUUIDFromBytes((id + key).getBytes(UTF_8)).toString();
      }
      boolean clashes =
          claims.getOrDefault(arrival.relation(), 0L) > 1
              || state.entry(arrival.relation()).isPresent();
      String name = clashes ? ContentKeys.marked(key.getName(), content.getId()) : key.getName();
      add(entryLike(model, ContentKeys.schemaOfTable(key), name, id, content));
    }
  }

  private Optional<TableEntry> inSource(ContentKey key, IcebergTable content) {
    return source == null ? Optional.empty() : entryIn(source, key, content);
  }

  private Optional<TableEntry> entryIn(CatalogState where, ContentKey key, IcebergTable content) {
    return ContentKeys.entryFor(where, key, content.getId(), metadataOf(content));
  }

  private MetadataPointer metadataOf(IcebergTable content) {
    return tables.pointerTo(content.getMetadataLocation());
  }

  /** An entry with the definition of {@code model}, which loading reconciles with the metadata. */
  private TableEntry entryLike(
      @Nullable TableEntry model, String schema, String name, String id, IcebergTable content) {
    MetadataPointer metadata = metadataOf(content);
    return model == null
        ? TableEntry.blank(schema, name, id, metadata)
        : new TableEntry(
            schema, name, id, metadata, model.definition(), model.droppedFieldIds(), model.loads());
  }

  private void add(CatalogEntry entry) {
    if (entry instanceof RelationEntry relation) {
      addSchema(relation.schema());
    }
    state = state.with(entry);
  }

  private void addSchema(String name) {
    if (state.schema(name).isEmpty()) {
      state = state.with(new SchemaEntry(name));
    }
  }

  /** Keeps a schema that still holds views, and {@code public}, which also stands for the root. */
  private void dropSchema(String name) {
    String key = SchemaEntry.keyOf(name);
    if (!name.equals(ContentKeys.ROOT_SCHEMA)
        && state.entries(RelationEntry.class).stream()
            .noneMatch(relation -> SchemaEntry.keyOf(relation.schema()).equals(key))) {
      state = state.without(new SchemaEntry(name));
    }
  }
}

package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie.Difference;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Namespace;

/** Translates a change of the catalog state into puts and deletes of Nessie's keys. */
final class StateExport {
  private static final long NO_SNAPSHOT = -1;

  private final NessieServer server;
  private final Tables tables;
  private final Version head;
  private final @Nullable Version origin;
  private final List<TableEntry> oldTables = new ArrayList<>();
  private final List<TableEntry> newTables = new ArrayList<>();
  private final List<ContentKey> oldNamespaces = new ArrayList<>();
  private final List<ContentKey> newNamespaces = new ArrayList<>();
  private final Map<ContentKey, Content> puts = new TreeMap<>();
  private final Set<ContentKey> deletes = new TreeSet<>();
  private Map<ContentKey, Content> existing = Map.of();

  /** A commit, and the catalog there. */
  record Version(Hash commit, CatalogState state) {}

  /**
   * The edits that take Nessie from {@code head} to the state {@code to}.
   *
   * @param origin the commit that is merged, cherry-picked or restored by a revert, if any. Its
   *     tables keep the keys that they have there.
   */
  static Edits edits(
      NessieServer server, Tables tables, Version head, @Nullable Version origin, CatalogState to) {
    StateExport export = new StateExport(server, tables, head, origin);
    head.state().diff(to).forEach(export::sort);
    return export.edits();
  }

  private StateExport(NessieServer server, Tables tables, Version head, @Nullable Version origin) {
    this.server = server;
    this.tables = tables;
    this.head = head;
    this.origin = origin;
  }

  private void sort(Difference<CatalogEntry> difference) {
    if (difference.before() instanceof TableEntry table) {
      oldTables.add(table);
    } else if (difference.before() instanceof SchemaEntry schema) {
      oldNamespaces.add(ContentKeys.ofSchema(schema.name()));
    }
    if (difference.after() instanceof TableEntry table) {
      newTables.add(table);
    } else if (difference.after() instanceof SchemaEntry schema) {
      newNamespaces.add(ContentKeys.ofSchema(schema.name()));
    }
  }

  private Edits edits() {
    Set<ContentKey> keys = new HashSet<>(oldNamespaces);
    keys.addAll(newNamespaces);
    Stream.concat(oldTables.stream(), newTables.stream())
        .forEach(table -> keys.addAll(ContentKeys.possibleFor(table)));
    List.copyOf(keys).forEach(key -> keys.addAll(ContentKeys.above(key)));
    existing = server.contents(head.commit(), keys);
    Map<ContentKey, Content> atOrigin =
        origin == null ? Map.of() : server.contents(origin.commit(), keys);

    Map<String, ContentKey> oldKeysById = new HashMap<>();
    Map<List<String>, ContentKey> oldKeysByName = new HashMap<>();
    for (TableEntry table : oldTables) {
      ContentKey key = keyOf(table, head, existing).orElseThrow(() -> notAsRead(table));
      oldKeysById.put(table.id(), key);
      oldKeysByName.put(List.of(table.schema(), table.name()), key);
      deletes.add(key);
    }
    oldNamespaces.stream()
        .filter(key -> existing.get(key) instanceof Namespace)
        .forEach(deletes::add);

    Map<ContentKey, TableEntry> placed = new TreeMap<>();
    for (TableEntry table : newTables) {
      ContentKey key =
          Optional.ofNullable(oldKeysByName.get(List.of(table.schema(), table.name())))
              .or(() -> origin == null ? Optional.empty() : keyOf(table, origin, atOrigin))
              .orElseGet(() -> ContentKeys.ofTable(table.schema(), table.name()));
      requireFree(key);
      if (placed.put(key, table) != null) {
        throw taken(key, Content.Type.ICEBERG_TABLE);
      }
    }
    placed.forEach((key, table) -> put(key, table, oldKeysById.get(table.id()), placed.keySet()));
    placed.keySet().stream()
        .flatMap(key -> ContentKeys.above(key).stream())
        .forEach(this::needNamespace);
    for (ContentKey namespace : newNamespaces) {
      ContentKeys.above(namespace).forEach(this::needNamespace);
      needNamespace(namespace);
    }
    return new Edits(puts, deletes, existing, atOrigin);
  }

  /**
   * Nessie tracks a table by its content id. A rename can keep that id only if the new key was free
   * and the old key is not reused in the same commit.
   */
  private void put(
      ContentKey key, TableEntry table, @Nullable ContentKey oldKey, Set<ContentKey> allPlaced) {
    IcebergTable old = oldKey == null ? null : (IcebergTable) existing.get(oldKey);
    if (old != null && key.equals(oldKey)) {
      deletes.remove(key);
      if (!tables.pointerTo(old.getMetadataLocation()).equals(table.handle())) {
        puts.put(key, contentOf(table).withId(old.getId()));
      }
    } else if (old != null && !existing.containsKey(key) && !allPlaced.contains(oldKey)) {
      puts.put(key, contentOf(table).withId(old.getId()));
    } else {
      puts.put(key, contentOf(table));
    }
  }

  private void needNamespace(ContentKey key) {
    Content put = puts.get(key);
    if (put instanceof IcebergTable) {
      throw taken(key, put.getType());
    }
    if (existing.get(key) instanceof Namespace) {
      deletes.remove(key);
    } else {
      requireFree(key);
      puts.put(key, Namespace.of(key));
    }
  }

  private void requireFree(ContentKey key) {
    Content content = existing.get(key);
    if (content != null && !deletes.contains(key)) {
      throw taken(key, content.getType());
    }
  }

  private Optional<ContentKey> keyOf(
      TableEntry table, Version version, Map<ContentKey, Content> contents) {
    return ContentKeys.possibleFor(table).stream()
        .filter(
            key ->
                contents.get(key) instanceof IcebergTable content
                    && ContentKeys.entryFor(
                            version.state(),
                            key,
                            content.getId(),
                            tables.pointerTo(content.getMetadataLocation()))
                        .filter(found -> found.id().equals(table.id()))
                        .isPresent())
        .findFirst();
  }

  private IcebergTable contentOf(TableEntry entry) {
    VersionedTable table = tables.load(entry);
    Snapshot snapshot = table.currentSnapshot();
    return IcebergTable.of(
        tables.metadataLocation(entry),
        snapshot == null ? NO_SNAPSHOT : snapshot.snapshotId(),
        table.schema().schemaId(),
        table.spec().specId(),
        table.sortOrder().orderId());
  }

  private AnabranchException taken(ContentKey key, Content.Type type) {
    return SqlState.DUPLICATE_OBJECT.error(
        "In the Nessie server at %s, the key %s is taken, by content of type %s. Choose another name.",
        server.address(), key.toCanonicalString(), type.name());
  }

  private AnabranchException notAsRead(TableEntry table) {
    return SqlState.NOT_PERMITTED.error(
        "The Nessie server at %s does not show %s as it was read at commit %s, so nothing was"
            + " changed. Each user who commits must be allowed to see all tables.",
        server.address(), table.displayName(), head.commit().abbreviated());
  }
}

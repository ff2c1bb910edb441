package dev.anabranch.database.erase;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.RetainedGraph;
import dev.anabranch.storage.version.VersionStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ids that one table has had. A rebuild, or a swap with a table that was built under another
 * name, gives it a new one. Tables pair as in diffs: by id, and then what is left by name.
 */
final class TableFamily {
  private final TableEntry named;
  private final CatalogState home;
  private final Set<String> ids = new HashSet<>();
  private final Set<List<String>> successions = new HashSet<>();

  /** By id, the catalog keys that each table of the warehouse has had. */
  private final Map<String, Set<String>> names = new HashMap<>();

  TableFamily(TableEntry named, CatalogState home) {
    this.named = named;
    this.home = home;
    ids.add(named.id());
  }

  /** Takes note of what became of an object from one commit to a later one. */
  void note(TableLineage.Pair pair) {
    if (pair.after() instanceof TableEntry after) {
      noteName(after);
      if (pair.before() instanceof TableEntry before && !before.id().equals(after.id())) {
        successions.add(List.of(before.id(), after.id()));
      }
    }
  }

  private void noteName(TableEntry table) {
    names.computeIfAbsent(table.id(), first -> new HashSet<>()).add(table.key());
  }

  /** Finds the table in these commits, and returns all tables of each. */
  Map<Commit, List<TableEntry>> follow(RetainedGraph graph, VersionStore versions) {
    Map<Commit, List<TableEntry>> tables = new LinkedHashMap<>();
    graph
        .parents()
        .forEach(
            (commit, parents) -> {
              CatalogState state = versions.stateOf(commit);
              tables.put(commit, state.entries(TableEntry.class));
              parents.forEach(
                  parent ->
                      TableLineage.pairs(versions.stateOf(parent), state).forEach(this::note));
            });
    tables.values().forEach(some -> some.forEach(this::noteName));
    Set<String> atHome =
        home.entries(TableEntry.class).stream().map(TableEntry::id).collect(toSet());
    for (int known = 0; known < ids.size(); ) {
      known = ids.size();
      successions.stream()
          .filter(pair -> pair.stream().anyMatch(ids::contains))
          .forEach(ids::addAll);
      if (known == ids.size()) {
        // A commit that lacks the table by id may have it under any name that it has had.
        List<String> byName =
            tables.values().stream()
                .filter(some -> some.stream().noneMatch(this::includes))
                .flatMap(List::stream)
                .filter(
                    table ->
                        !atHome.contains(table.id())
                            && ids.stream().anyMatch(id -> had(id, table.key())))
                .map(TableEntry::id)
                .toList();
        ids.addAll(byName);
      }
    }
    return tables;
  }

  private boolean had(String id, String key) {
    return names.getOrDefault(id, Set.of()).contains(key);
  }

  boolean includes(TableEntry table) {
    return ids.contains(table.id());
  }

  /** Whether it is another table, which has or once had the name that the statement gave. */
  boolean isNamesake(TableEntry table) {
    return !includes(table) && had(table.id(), named.key());
  }

  Set<String> ids() {
    return ids;
  }

  /** The id that it began with, which is the same in each warehouse that has it. */
  String firstId() {
    Set<String> later = successions.stream().map(pair -> pair.get(1)).collect(toSet());
    return ids.stream()
        .min(Comparator.<String, Boolean>comparing(later::contains).thenComparing(id -> id))
        .orElseThrow();
  }
}

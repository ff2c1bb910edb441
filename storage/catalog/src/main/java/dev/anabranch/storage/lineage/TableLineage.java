package dev.anabranch.storage.lineage;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the objects of two states of the catalog. Tables pair by id, which follows renames, and
 * then what is left by name: a table that was rebuilt, or swapped in, is the same table.
 */
public final class TableLineage {
  /** Two versions of one object. One is null if that state lacks it. */
  public record Pair(@Nullable CatalogEntry before, @Nullable CatalogEntry after) {}

  private TableLineage() {}

  /** The objects that differ, in time proportional to their number. */
  public static List<Pair> pairs(CatalogState from, CatalogState to) {
    Map<String, CatalogEntry> before = new LinkedHashMap<>();
    List<CatalogEntry> after = new ArrayList<>();
    for (Trie.Difference<CatalogEntry> difference : from.diff(to)) {
      if (difference.before() != null) {
        before.put(difference.before().identity(), difference.before());
      }
      if (difference.after() != null) {
        after.add(difference.after());
      }
    }
    List<Pair> pairs = new ArrayList<>();
    Map<String, CatalogEntry> newTables = new LinkedHashMap<>();
    for (CatalogEntry entry : after) {
      CatalogEntry old = before.remove(entry.identity());
      if (old == null && entry instanceof TableEntry) {
        newTables.put(entry.key(), entry);
      } else {
        pairs.add(new Pair(old, entry));
      }
    }
    for (CatalogEntry old : before.values()) {
      pairs.add(new Pair(old, old instanceof TableEntry ? newTables.remove(old.key()) : null));
    }
    newTables.values().forEach(table -> pairs.add(new Pair(null, table)));
    return pairs;
  }

  /** The version that {@code other} has of a table of {@code home}. */
  public static Optional<TableEntry> counterpart(
      TableEntry table, CatalogState home, CatalogState other) {
    if (other.entry(table.key()).orElse(null) instanceof TableEntry same
        && same.id().equals(table.id())) {
      return Optional.of(same);
    }
    return pairs(home, other).stream()
        .filter(pair -> pair.before() instanceof TableEntry old && old.id().equals(table.id()))
        .findAny()
        .map(Pair::after)
        .map(TableEntry.class::cast);
  }
}

package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Lists the distinct table versions in some commits. */
public final class TableStates {
  private TableStates() {}

  /** Diffs each commit against one already seen, which is cheapest if parents come first. */
  public static Collection<TableEntry> in(
      List<Commit> commits, VersionStore versions, Cancellation cancellation) {
    Set<TableEntry> tables = new LinkedHashSet<>();
    Map<Hash, Commit> done = new HashMap<>();
    Commit previous = null;
    for (Commit commit : commits) {
      cancellation.check();
      CatalogState state = versions.stateOf(commit);
      Commit known =
          commit.parents().stream()
              .map(done::get)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(previous);
      if (known == null) {
        tables.addAll(state.entries(TableEntry.class));
      } else {
        for (Trie.Difference<CatalogEntry> difference : versions.stateOf(known).diff(state)) {
          if (difference.after() instanceof TableEntry table) {
            tables.add(table);
          }
        }
      }
      done.put(commit.hash(), commit);
      previous = commit;
    }
    return tables;
  }
}

package dev.anabranch.database.history.trail;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commits that changed a table, its name or its definition. It reads no file of the table. */
public final class TableLog {
  private TableLog() {}

  /** Newest first, with the commits that each merge or swap brought. Compactions are left out. */
  public static RowSource of(Commit head, String key, VersionStore versions, MemoryBudget memory) {
    Map<Hash, Authorship> found = new HashMap<>();
    try (Reservation reserved = memory.reservation("the log of a table")) {
      Deque<Trail.Edit> edits =
          new ArrayDeque<>(
              Trail.of(Point.of(head, versions), key, Route.WHOLE, 0, versions, reserved));
      Set<List<Object>> followed = new HashSet<>();
      while (!edits.isEmpty()) {
        Trail.Edit edit = edits.pop();
        if (edit.effect() != Trail.Effect.ROWS && edit.effect() != Trail.Effect.ENTRY) {
          continue;
        }
        Hash commit = requireNonNull(edit.by().commit());
        found.put(commit, edit.by());
        if (edit.table() != null
            && (edit.fork() != null || edit.swappedFrom() != null)
            && followed.add(List.of(commit, edit.table().id()))) {
          Point at = Point.of(versions.commitOf(commit), versions);
          String own = edit.table().key();
          edits.addAll(
              edit.fork() != null
                  ? Trail.of(at, own, edit.fork().toBase(versions), 0, versions, reserved)
                  : Trail.beforeSwap(
                      at, own, requireNonNull(edit.swappedFrom()), 0, versions, reserved));
        }
      }
    }
    Comparator<Authorship> oldestFirst =
        Comparator.comparing((Authorship by) -> requireNonNull(by.time()))
            .thenComparing(by -> String.valueOf(by.commit()));
    return BatchSource.ofRows(
        "log",
        Authorship.FIELDS,
        found.values().stream().sorted(oldestFirst.reversed()).map(Authorship::values).toList());
  }
}

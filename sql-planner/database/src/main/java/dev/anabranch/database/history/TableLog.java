package dev.anabranch.database.history;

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
import java.util.Map;

/** The commits that changed a table, its name or its definition. It reads no file of the table. */
public final class TableLog {
  private record Walk(Point head, String key, Route route) {}

  private TableLog() {}

  /** Newest first, with the commits that each merge brought. Compactions are left out. */
  public static RowSource of(Commit head, String key, VersionStore versions, MemoryBudget memory) {
    Map<Hash, Authorship> found = new HashMap<>();
    Deque<Walk> walks = new ArrayDeque<>();
    walks.push(new Walk(Point.of(head, versions), key, Route.WHOLE));
    try (Reservation reserved = memory.reservation("the log of a table")) {
      while (!walks.isEmpty()) {
        Walk walk = walks.pop();
        for (Trail.Edit edit :
            Trail.of(walk.head(), walk.key(), walk.route(), 0, versions, reserved)) {
          boolean counts =
              edit.effect() == Trail.Effect.ROWS || edit.effect() == Trail.Effect.ENTRY;
          if (counts
              && found.putIfAbsent(requireNonNull(edit.by().commit()), edit.by()) == null
              && edit.fork() != null
              && edit.table() != null) {
            Point merge = Point.of(versions.commitOf(edit.fork().merge()), versions);
            walks.push(new Walk(merge, edit.table().key(), edit.fork().toBase(versions)));
          }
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

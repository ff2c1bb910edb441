package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.reference.ReferenceCheck;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Keeps foreign keys through a merge, in which each table is otherwise merged by itself. */
final class MergedReferences {
  private MergedReferences() {}

  /** The outcome, with a conflict for each key that it breaks. No policy settles those. */
  static CatalogMerge.Outcome checked(
      CatalogMerge.Outcome outcome, CatalogState ours, CatalogState theirs, MergeContext context) {
    CatalogState merged = outcome.state();
    if (!outcome.conflicts().isEmpty() || !merged.hasForeignKeys()) {
      return outcome;
    }
    StateChange.Access access =
        new StateChange.Access(
            context.tables()::load, context.versions().horizon(), WritePlans.resources(context));
    try (StateChange fromOurs = new StateChange(ours, merged, List.of(), access);
        StateChange fromTheirs = new StateChange(theirs, merged, List.of(), access)) {
      List<CatalogMerge.Unresolved> conflicts =
          ReferenceCheck.ofMerge(fromOurs, fromTheirs)
              .violations((child, key) -> true, context)
              .stream()
              .map(
                  broken ->
                      new CatalogMerge.Unresolved(
                          new ThreeWay<>(null, broken.child(), broken.child()),
                          new Conflict(broken.reason(), Conflict.Kind.FOREIGN_KEY)))
              .toList();
      List<String> changed = new ArrayList<>(outcome.changed());
      conflicts.forEach(conflict -> changed.remove(conflict.name()));
      return new CatalogMerge.Outcome(merged, changed, conflicts);
    }
  }

  /** Whether a key joins a table that the merge changed to one that later commits did. */
  static boolean link(CatalogState before, CatalogState merged, CatalogState later) {
    if (!merged.hasForeignKeys()) {
      return false;
    }
    List<TableEntry> mine = tablesIn(before.diff(merged));
    List<TableEntry> others = tablesIn(before.diff(later));
    return mine.stream()
        .anyMatch(
            one -> others.stream().anyMatch(other -> refers(one, other) || refers(other, one)));
  }

  private static List<TableEntry> tablesIn(List<Trie.Difference<CatalogEntry>> differences) {
    return differences.stream()
        .flatMap(difference -> Stream.of(difference.before(), difference.after()))
        .filter(TableEntry.class::isInstance)
        .map(TableEntry.class::cast)
        .toList();
  }

  private static boolean refers(TableEntry child, TableEntry parent) {
    return child.definition().foreignKeys().stream()
        .anyMatch(key -> key.rules().enforced() && key.mayReferTo(parent));
  }
}

package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.diff.CatalogDiff;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What only a dry run works out, for a reviewer. */
final class DryRun {
  private DryRun() {}

  /** A state for the checks to run on, in which each conflict is settled for the source. */
  static CatalogState settled(
      CatalogMerge.Outcome outcome,
      SideHistories histories,
      TableWorkspace scratch,
      MergeContext context) {
    BranchRules rules = new BranchRules(object -> Policy.KEEP_SOURCE, histories, scratch, context);
    CatalogState state = outcome.state();
    for (CatalogMerge.Unresolved conflict : outcome.conflicts()) {
      Conflict.Kind kind = conflict.conflict().kind();
      if (kind != Conflict.Kind.FOREIGN_KEY && kind != Conflict.Kind.BROKEN_VIEW) {
        CatalogEntry ours = conflict.object().ours();
        CatalogEntry chosen = choose(conflict, rules);
        state =
            ours == null || !state.entry(ours.key()).equals(Optional.of(ours))
                ? state
                : state.without(ours);
        state = chosen == null ? state : state.with(chosen);
      }
    }
    return state;
  }

  private static @Nullable CatalogEntry choose(
      CatalogMerge.Unresolved conflict, BranchRules rules) {
    Conflict.Kind kind = conflict.conflict().kind();
    try {
      return kind == Conflict.Kind.KEYED_ROWS || kind == Conflict.Kind.LOST_UPDATE
          ? rules.resolve(conflict.object()).entry()
          : conflict.object().theirs();
    } catch (Conflict still) {
      return conflict.object().theirs();
    }
  }

  /** By each changed table's name, the rows that the target would gain, lose and have modified. */
  static Map<String, String> rowCounts(
      CatalogState target, CatalogState merged, MergeContext context) {
    Map<String, String> counts = new HashMap<>();
    for (TableLineage.Pair pair : TableLineage.pairs(target, merged)) {
      TableEntry before = pair.before() instanceof TableEntry table ? table : null;
      TableEntry after = pair.after() instanceof TableEntry table ? table : null;
      if (before != null || after != null) {
        counts.put(
            requireNonNullElse(after, before).displayName(),
            "Rows: %d added, %d removed, %d modified."
                .formatted(CatalogDiff.countRows(before, after, context).toArray()));
      }
    }
    return counts;
  }
}

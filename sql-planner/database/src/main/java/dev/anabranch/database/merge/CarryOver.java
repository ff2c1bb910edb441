package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Moves edits from one state to a later one, where that takes only an edit of the catalog's tree:
 * the two changed different objects, and no name or schema comes between them, or they made small
 * writes to different rows. It runs no query, so it is quick enough for the commit queue.
 */
public final class CarryOver {
  private static final MergeRules REFUSE =
      new MergeRules() {
        @Override
        public Resolution resolve(ThreeWay<CatalogEntry> object) {
          throw new Conflict("both changed it");
        }

        @Override
        public Policy policy(ThreeWay<CatalogEntry> object) {
          return Policy.CANCEL;
        }
      };

  private CarryOver() {}

  /** The head with the edits from {@code base} to {@code edited}; empty if that takes a merge. */
  public static Optional<CatalogState> onto(
      CatalogState base, CatalogState edited, CatalogState head, TailRebase tails) {
    List<Trie.Difference<CatalogEntry>> edits = base.diff(edited);
    Optional<CatalogState> moved =
        edits.stream().allMatch(CarryOver::isInPlace)
            ? replace(edits, edited.changes(), head, tails)
            : merge(base, edited, head);
    return moved.map(state -> standingFor(edited, state));
  }

  /** The same, but empty whenever the two changed the same object. */
  static Optional<CatalogState> ontoOtherObjects(
      CatalogState base, CatalogState edited, CatalogState head) {
    return merge(base, edited, head).map(state -> standingFor(edited, state));
  }

  private static CatalogState standingFor(CatalogState edited, CatalogState moved) {
    return moved.usingFilesOf(edited).recording(edited.changes());
  }

  /** An object that keeps its name can neither clash with another nor lose its schema. */
  private static boolean isInPlace(Trie.Difference<CatalogEntry> edit) {
    CatalogEntry before = edit.before();
    CatalogEntry after = edit.after();
    return before != null && after != null && before.identity().equals(after.identity());
  }

  private static Optional<CatalogState> replace(
      List<Trie.Difference<CatalogEntry>> edits,
      List<TableChange> changes,
      CatalogState head,
      TailRebase tails) {
    CatalogState state = head;
    for (Trie.Difference<CatalogEntry> edit : edits) {
      CatalogEntry entry = edit.after();
      if (!Objects.equals(head.entry(edit.key()).orElse(null), edit.before())) {
        entry =
            edit.before() instanceof TableEntry was && entry instanceof TableEntry ours
                ? tails.of(was, ours, changes).table()
                : null;
      }
      if (entry == null) {
        return Optional.empty();
      }
      state = state.with(entry);
    }
    return Optional.of(state);
  }

  private static Optional<CatalogState> merge(
      CatalogState base, CatalogState edited, CatalogState head) {
    CatalogMerge.Outcome outcome = CatalogMerge.merge(base, head, edited, REFUSE);
    return outcome.conflicts().isEmpty() ? Optional.of(outcome.state()) : Optional.empty();
  }
}

package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.function.Function;

/**
 * Computes the base state of a three-way merge. Usually that is the state of the one lowest common
 * ancestor. After criss-cross merges there are several, and they are first merged into a virtual
 * base, as in Git's recursive strategy.
 *
 * <pre>
 * A---B---M1---D    target       A  (Oslo, 30)
 *  \   \ /                       B  sets the city to Busan
 *   \   X                        C  sets the age to 31
 *    \ / \                       D  sets the city back to Oslo
 *     C---M2        source
 * </pre>
 *
 * <p>B and C are both lowest common ancestors of D and M2. With C alone as the base, D would look
 * unchanged and M2's Busan would win, which loses D's edit. So B and C are merged, over their own
 * base A, into (Busan, 31). Against that only the target changed, and the result is (Oslo, 31).
 *
 * <p>The virtual base is never committed: its files live in a scratch workspace.
 */
public final class MergeBase {
  private enum Placeholder implements TableHandle {
    CONFLICTING_BASES
  }

  private MergeBase() {}

  /**
   * Lets the reader see the base of two commits. Where several bases conflict in an object, it sees
   * the newest one's version.
   */
  public static <R> R read(
      Commit left, Commit right, MergeContext context, Function<CatalogState, R> reader) {
    List<Commit> bases = new History(context.versions()).mergeBases(left, right);
    TableWorkspace scratch = context.tables().newScratchWorkspace(context.settings());
    try {
      return reader.apply(of(bases, false, scratch, context));
    } finally {
      scratch.discard();
    }
  }

  static CatalogState of(List<Commit> bases, TableWorkspace scratch, MergeContext context) {
    return of(bases, true, scratch, context);
  }

  private static CatalogState of(
      List<Commit> bases, boolean markConflicts, TableWorkspace scratch, MergeContext context) {
    VersionStore versions = context.versions();
    if (bases.isEmpty()) {
      return versions.firstState();
    }
    bases.forEach(base -> requireRetained(base, versions));
    CatalogState state = versions.stateOf(bases.get(0));
    for (int i = 1; i < bases.size(); i++) {
      History.Divergence divergence =
          new History(versions).diverge(bases.subList(0, i), List.of(bases.get(i)));
      MergeRules rules =
          new BranchRules(
              object -> Policy.CANCEL,
              SideHistories.between(divergence, context),
              scratch,
              context);
      CatalogMerge.Outcome outcome =
          CatalogMerge.merge(
              of(divergence.bases(), scratch, context),
              state,
              versions.stateOf(bases.get(i)),
              rules);
      state = outcome.state();
      for (CatalogMerge.Unresolved conflict : outcome.conflicts()) {
        state = markConflicts ? withPlaceholder(conflict.object(), state) : state;
      }
    }
    return state;
  }

  private static void requireRetained(Commit base, VersionStore versions) {
    if (!versions.horizon().retains(base)) {
      if (base.began() == Commit.RECEIVED) {
        throw Horizon.vacuumed(base);
      }
      throw SqlState.VACUUMED.error(
          "The changes are counted from commit %s, whose data has been vacuumed. Nothing was"
              + " changed. Copy the rows that you need with INSERT ... SELECT ... AT.",
          base.hash().abbreviated());
    }
  }

  /**
   * Where the merge bases conflict, the object has no true base version. This puts in a placeholder
   * that equals no real version, so both sides count as having changed the object, and merge only
   * if they agree.
   */
  private static CatalogState withPlaceholder(ThreeWay<CatalogEntry> object, CatalogState state) {
    CatalogEntry known = object.present().findFirst().orElseThrow();
    if (known instanceof TableEntry table) {
      boolean placed = state.entry(table.key()).filter(table::equals).isPresent();
      return object
          .present()
          .map(CatalogEntry::identity)
          .distinct()
          .map(id -> TableEntry.blank("", id, id, Placeholder.CONFLICTING_BASES))
          .reduce(
              placed ? state.without(table) : state, CatalogState::with, (first, second) -> second);
    }
    if (known instanceof ViewEntry view) {
      return state.with(new ViewEntry(view.schema(), view.name(), "", "", List.of()));
    }
    if (known instanceof SequenceEntry sequence) {
      return state.with(sequence.with(Sequence.of(0, 0)));
    }
    if (known instanceof TypeEntry type) {
      return state.with(TypeEntry.ofEnum(type.schema(), type.name(), List.of("", "")));
    }
    if (known instanceof PipeEntry) {
      return state.with(new PipeEntry(known.name(), "", ""));
    }
    return known instanceof CheckEntry ? state.with(new CheckEntry(known.name(), "", "")) : state;
  }

  static boolean isPlaceholder(CatalogEntry entry) {
    return entry instanceof TableEntry table && table.handle() == Placeholder.CONFLICTING_BASES;
  }
}

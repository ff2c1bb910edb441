package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.engine.rowmerge.RowMultiset.Term;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Brings a merged table up to date with what the target has written since, at the cost of those
 * writes and not of the merge.
 *
 * <pre>
 *        source ---- merged ---- result
 *       /           /           /
 *   base ------ target ---- later
 * </pre>
 *
 * <p>The result is a merge of "later" into "merged", over the base "target". That equals a merge of
 * the source into "later" only if the new writes and the source's have nothing to do with each
 * other. With a primary key, each key merges by itself, so they must be in different keys. With
 * none, the counts of rows add up as long as nobody overwrote or upserted, the sides share no new
 * row, and at most one of them lost rows.
 */
public final class CatchUp {
  private final TableVersions earlier;
  private final VersionedTable merged;
  private final VersionedTable later;
  private final MergeContext context;

  /** {@code earlier} are the versions that were merged, and {@code later} follows their "ours". */
  public CatchUp(
      TableVersions earlier, VersionedTable merged, VersionedTable later, MergeContext context) {
    this.earlier = earlier;
    this.merged = merged;
    this.later = later;
    this.context = context;
  }

  /** Whether {@link #run} gives what a new merge would. {@code history} is that merge's. */
  public boolean isExact(Supplier<RowHistory> history) {
    if (!changedOnlyRows()) {
      return false;
    }
    return later.shape().key().isEmpty()
        ? isPlain(history.get())
            && !sharesRows(earlier.ours())
            && !sharesRows(later)
            && !bothLostRows()
        : !sharesKeyWithSource();
  }

  private boolean changedOnlyRows() {
    Loads base = earlier.base().entry().loads();
    Loads ours = earlier.ours().entry().loads();
    return Stream.of(earlier.base(), earlier.ours(), earlier.theirs(), merged, later)
            .allMatch(
                table ->
                    !table.definition().unverified() && TableVersions.sameDefinition(table, later))
        && ours.equals(later.entry().loads())
        && (base.equals(ours) || base.equals(earlier.theirs().entry().loads()));
  }

  private static boolean isPlain(RowHistory history) {
    return history.repeats().isEmpty()
        && Stream.of(history.ours(), history.theirs())
            .allMatch(
                side ->
                    side.overwritten().isEmpty()
                        && side.earlier() == null
                        && side.upserts().keys().isEmpty());
  }

  private boolean sharesRows(VersionedTable ours) {
    TableVersions versions = new TableVersions(earlier.base(), ours, earlier.theirs());
    return !MergeQueries.isEmpty(
        new RowDeltas(versions, later.schema().columns(), context).addedByBoth());
  }

  private boolean bothLostRows() {
    return (lostRows(earlier.ours(), later) || lostRows(earlier.base(), earlier.ours()))
        && lostRows(earlier.base(), earlier.theirs());
  }

  private boolean lostRows(VersionedTable from, VersionedTable to) {
    TableDelta delta = delta(from, to);
    if (MergeQueries.isEmpty(delta.removed())) {
      return false;
    }
    RowMultiset net = RowMultiset.net(delta.removed(), delta.added());
    return MergeQueries.hasRows(net.where(net.compare(0, "<")).plan(), context);
  }

  /** A row that the source only moved to another file does not count. */
  private boolean sharesKeyWithSource() {
    TableDelta since = delta(earlier.ours(), later);
    TableDelta source = delta(earlier.base(), earlier.theirs());
    RowMultiset net =
        RowMultiset.of(
            List.of(inKeysOf(since, source.removed(), -1), inKeysOf(since, source.added(), 1)));
    return MergeQueries.hasRows(net.where(net.compare(0, "<>")).plan(), context);
  }

  private Term inKeysOf(TableDelta written, RowSource source, int weight) {
    List<Integer> key = TableVersions.positions(later.shape().key(), later.schema().columns());
    LocatedRows rows = LocatedRows.of(source);
    LocatedRows keys = LocatedRows.of(List.of(written.removed(), written.added()));
    return new Term(
        Cells.join(
            Plan.JoinKind.SEMI, rows.plan(), rows.values(key), keys.plan(), keys.values(key)),
        rows.values(),
        0,
        weight);
  }

  private TableDelta delta(VersionedTable from, VersionedTable to) {
    return TableSnapshot.of(from).deltaTo(TableSnapshot.of(to), later.schema().columns(), context);
  }

  /** Returns the result, saved. Throws a {@link Conflict} if the rows break a constraint. */
  public TableEntry run(TableWorkspace workspace) {
    TableVersions versions =
        new TableVersions(earlier.ours(), /* ours= */ merged, /* theirs= */ later);
    return new TableMerge(versions, workspace, context)
        .mergeRows(Policy.CANCEL, MergeHistory.NONE)
        .save();
  }

  /**
   * What the commit is to record, given what it would have before. The result's files no longer
   * show which rows the merge wrote, so {@code REPLAY} entries name them, as after a rebase.
   */
  public List<TableChange> changes(List<TableChange> recorded) {
    List<TableChange> changes = new ArrayList<>(recorded);
    changes.removeIf(
        c -> c.kind() == TableChange.Kind.REWRITE || c.kind() == TableChange.Kind.REPLAY);
    WriteSet writes =
        WriteSet.between(earlier.ours(), merged, recorded, context.versions().horizon());
    for (WriteSet.Span span : writes.spans()) {
      changes.add(
          TableChange.between(
              later.entry().id(),
              TableChange.Kind.REPLAY,
              span.before().pointer(),
              span.after().pointer()));
    }
    return changes;
  }
}

package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.table.Overlaps.Classification;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.engine.rowmerge.RowMultiset.Term;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The three-way merge of a table with no key, as a bag (multiset) of rows. For each distinct row it
 * counts the copies that each side gained or lost, and applies their counts to our rows. Inside an
 * {@linkplain Overlaps overlap}, such as an overwritten range, the sides must agree instead.
 *
 * <p>Suppose that both sides overwrote {@code day = 1}, and theirs also inserted day 3:
 *
 * <pre>
 * (day, total)  base  ours  theirs  merged
 * (1, 70)       1     -1    -1      0       in the range, and the sides agree
 * (1, 75)       0     +1    +1      1       likewise, so it counts once
 * (2, 50)       1      0     0      1
 * (3, 20)       0      0    +1      1       outside the range: the counts add up
 * </pre>
 *
 * <p>Had theirs written (1, 80), the range would be in conflict. Outside an overlap, a row that
 * both sides removed is a conflict too, since either removal may be half of an update. The
 * exception is when no copy of that row remains, at most one side added rows, and that side removed
 * it in a commit that added none.
 */
final class BagMerge {
  private final RowDeltas deltas;
  private final RowHistory history;
  private final Overlaps overlaps;
  private final QueryContext context;

  /**
   * How the two sides' net changes relate. Rows that only moved to another file are ignored.
   *
   * @param sameRows both sides now hold the same rows
   * @param sameRemovals where both removed a row, they removed the same number of copies
   * @param sharedRows both sides gained what is, or may be, the very same row
   */
  record Findings(
      boolean removedByBoth,
      boolean sameRows,
      boolean sameRemovals,
      boolean sharedRows,
      boolean oursAdded,
      boolean theirsAdded) {}

  /**
   * The result of comparing the sides.
   *
   * @param found covers only the rows outside the overlaps in which the sides agree
   */
  record Comparison(Classification classification, Findings found) {}

  BagMerge(TableVersions versions, RowDeltas deltas, RowHistory history, QueryContext context) {
    this.deltas = deltas;
    this.history = history;
    this.overlaps = new Overlaps(versions, deltas, history, context);
    this.context = context;
  }

  /**
   * Adds their changes to {@code edit}. Returns false, and adds nothing, if both sides replaced the
   * same rows and now agree.
   */
  boolean merge(RowEdit edit) {
    boolean bothRemovedRows =
        !MergeQueries.isEmpty(deltas.ours().removed())
            && !MergeQueries.isEmpty(deltas.theirs().removed());
    boolean maySharePlace = !MergeQueries.isEmpty(deltas.addedByBoth());
    if (!bothRemovedRows && !maySharePlace && !history.mayShareRows() && overlaps.isEmpty()) {
      refuseRepeats(repeat -> false);
      edit.applyTheirs();
      return true;
    }
    Comparison comparison = compare().orElse(null);
    if (comparison == null) {
      return false;
    }
    refuseConflicts(comparison.classification(), comparison.found());
    RowSource added = deltas.theirs().added();
    RowMultiset theirs =
        overlaps.isEmpty()
            ? RowMultiset.net(deltas.theirs().removed(), added)
            : comparison.classification().rest().theirNet();
    try (BatchStream batches = context.run(theirs.edits(deltas.affected(), added))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        edit.add(batch);
      }
    }
    return true;
  }

  /**
   * Empty if there is nothing to merge: both sides replaced the same rows, and now hold equal bags.
   */
  Optional<Comparison> compare() {
    Findings all = examine(BagChanges.of(deltas));
    if (all.sameRows() && (all.removedByBoth() || overlaps.hasRanges())) {
      return Optional.empty();
    }
    Classification classification = overlaps.classify();
    return Optional.of(
        new Comparison(classification, overlaps.isEmpty() ? all : examine(classification.rest())));
  }

  /**
   * For a source that both sides loaded: whether overwrites ensure that its rows are not
   * duplicated.
   */
  boolean reloadedAlike() {
    if (!history.hasOverwrites()) {
      return false;
    }
    // A load does not record which rows it wrote. If both sides added rows outside the overlaps,
    // those could be the load's.
    return compare()
        .map(Comparison::found)
        .map(
            rest ->
                (rest.sameRows() || overlaps.hasRanges())
                    && !(rest.oursAdded() && rest.theirsAdded()))
        .orElse(true);
  }

  private void refuseConflicts(Classification classification, Findings found) {
    if (classification.reason() != null) {
      throw new Conflict(
          "it has no primary key, and " + classification.reason(), Conflict.Kind.KEYLESS_ROWS);
    }
    if (!merges(classification.rest(), found)) {
      throw new Conflict(
          "it has no primary key, and both sides changed or removed "
              + MergeQueries.sample(rowsRemovedByBoth(classification.rest()), context)
                  .orElseThrow(),
          Conflict.Kind.KEYLESS_ROWS);
    }
    if (!found.removedByBoth() || found.oursAdded() || found.theirsAdded()) {
      refuseRepeats(
          repeat ->
              !overlaps.isEmpty() && (!found.theirsAdded() || countsOnce(repeat, classification)));
      if (found.sharedRows()) {
        throw new Conflict("it has no primary key, and the same rows would arrive twice");
      }
    }
  }

  private void refuseRepeats(Predicate<RowHistory.Repeat> harmless) {
    for (RowHistory.Repeat repeat : history.repeats()) {
      if (!harmless.test(repeat)) {
        throw new Conflict(
            "it has no primary key, and the rows of commit %s would arrive twice"
                .formatted(repeat.commit()));
      }
    }
  }

  /**
   * Whether a commit that both sides applied is harmless: each row that it added is still on both
   * sides, inside an overlap, and so counts once.
   */
  private boolean countsOnce(RowHistory.Repeat repeat, Classification classification) {
    WriteSet writes = repeat.writes();
    if (writes == null || !writes.fit(deltas.columns())) {
      return false;
    }
    List<Term> terms = new ArrayList<>();
    for (WriteSet.Span span : writes.spans()) {
      TableDelta delta = span.before().deltaTo(span.after(), deltas.columns(), context);
      terms.add(Term.of(delta.removed(), 0, -1));
      terms.add(Term.of(delta.added(), 0, 1));
    }
    RowMultiset net = RowMultiset.of(terms);
    Plan added = net.where(net.compare(0, ">")).plan();
    RowMultiset once =
        classification
            .changes()
            .where(Exprs.and(classification.agreed(), classification.changes().ours(">")))
            .tally();
    return !MergeQueries.hasRows(
        Cells.join(Plan.JoinKind.ANTI, added, net.identity(), once.plan(), once.identity()),
        context);
  }

  private Findings examine(BagChanges changes) {
    Expr differ = changes.oursToTheirs("<>");
    Expr oursAdded = changes.ours(">");
    Expr theirsAdded = changes.theirs(">");
    List<Boolean> any =
        RangeQueries.anyMatch(
            changes.plan(),
            List.of(
                changes.removedByBoth(),
                differ,
                Exprs.and(changes.removedByBoth(), differ),
                history.mayShareRows() ? Exprs.and(oursAdded, theirsAdded) : changes.shared(),
                oursAdded,
                theirsAdded),
            context);
    return new Findings(any.get(0), !any.get(1), !any.get(2), any.get(3), any.get(4), any.get(5));
  }

  /** False if the rows that both sides removed are a conflict. */
  boolean merges(BagChanges changes, Findings found) {
    if (!found.removedByBoth()) {
      return true;
    }
    RowMultiset removed = changes.where(changes.removedByBoth()).tally();
    return found.sameRemovals()
        && !(found.oursAdded() && found.theirsAdded())
        && !MergeQueries.hasRows(removed.matching(LocatedRows.of(deltas.ourRows())), context)
        && !(found.oursAdded() && mayHaveUpdated(history.ours(), removed))
        && !(found.theirsAdded() && mayHaveUpdated(history.theirs(), removed));
  }

  /** Whether the side lost one of these rows in a commit that also added rows. */
  private boolean mayHaveUpdated(RowHistory.Side side, RowMultiset removed) {
    List<WriteSet> commits = side.removals().get().orElse(null);
    if (commits == null || !commits.stream().allMatch(writes -> writes.fit(deltas.columns()))) {
      return true;
    }
    List<Term> terms = new ArrayList<>();
    for (WriteSet writes : commits) {
      List<RowSource> lost = writes.rows(List.of(TableDelta::removed), deltas.columns(), context);
      List<RowSource> gained = writes.rows(List.of(TableDelta::added), deltas.columns(), context);
      if (!lost.isEmpty() && !gained.isEmpty()) {
        lost.forEach(rows -> terms.add(Term.of(rows, 0, -1)));
        gained.forEach(rows -> terms.add(Term.of(rows, 0, 1)));
      }
    }
    if (terms.isEmpty()) {
      return false;
    }
    RowMultiset net = RowMultiset.of(terms);
    Plan replaced = net.where(net.compare(0, "<")).plan();
    return MergeQueries.hasRows(
        Cells.join(
            Plan.JoinKind.SEMI, removed.plan(), removed.identity(), replaced, net.identity()),
        context);
  }

  Plan rowsRemovedByBoth(BagChanges changes) {
    return Plan.Project.keep(
        changes.where(changes.removedByBoth()).plan(), changes.values(deltas.columns().size()));
  }
}

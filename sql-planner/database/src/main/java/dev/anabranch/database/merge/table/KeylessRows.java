package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.table.Overlaps.Ruling;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.Tally;
import dev.anabranch.engine.rowmerge.Tally.Term;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Merges the rows of a table with no key, as a bag. */
final class KeylessRows {
  private final RowDeltas deltas;
  private final RowHistory history;
  private final Overlaps overlaps;
  private final QueryContext context;

  /**
   * What the two sides' changes have to do with each other, once moved rows have cancelled out.
   *
   * @param sameRows both now hold the same rows
   * @param onlyRemovals neither added a row, and of a row that both removed, as many copies went
   * @param sharedRows both gained the very same stored row
   */
  record Findings(
      boolean removedByBoth,
      boolean sameRows,
      boolean onlyRemovals,
      boolean sharedRows,
      boolean oursAdded,
      boolean theirsAdded) {}

  /**
   * How the sides compare.
   *
   * @param found of the rows outside the overlaps that the sides agree in
   */
  record Comparison(Ruling ruling, Findings found) {}

  KeylessRows(TableVersions versions, RowDeltas deltas, RowHistory history, QueryContext context) {
    this.deltas = deltas;
    this.history = history;
    this.overlaps = new Overlaps(versions, deltas, history, context);
    this.context = context;
  }

  /** Returns false if both sides hold the same rows already. */
  boolean merge(RowEdit edit) {
    boolean bothRemovedRows =
        !MergeQueries.isEmpty(deltas.ours().removed())
            && !MergeQueries.isEmpty(deltas.theirs().removed());
    if (!bothRemovedRows && MergeQueries.isEmpty(deltas.addedByBoth()) && overlaps.isEmpty()) {
      refuseRepeats(repeat -> false);
      edit.repeatTheirs();
      return true;
    }
    Comparison comparison = compare().orElse(null);
    if (comparison == null) {
      return false;
    }
    refuseConflicts(comparison.ruling(), comparison.found());
    RowSource added = deltas.theirs().added();
    Tally theirs =
        overlaps.isEmpty()
            ? Tally.net(deltas.theirs().removed(), added)
            : comparison.ruling().rest().theirNet();
    try (BatchStream batches = context.run(theirs.edits(deltas.concerned(), added))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        edit.add(batch);
      }
    }
    return true;
  }

  /** Empty if both sides replaced the same rows, and now hold the same. */
  Optional<Comparison> compare() {
    Findings all = examine(BagChanges.of(deltas));
    if (all.sameRows() && (all.removedByBoth() || overlaps.hasRanges())) {
      return Optional.empty();
    }
    Ruling ruling = overlaps.rule();
    return Optional.of(new Comparison(ruling, overlaps.isEmpty() ? all : examine(ruling.rest())));
  }

  /** Whether overwrites see to it that the rows of a load on both sides count once. */
  boolean reloadedAlike() {
    if (!history.hasOverwrites()) {
      return false;
    }
    // Nothing says which rows a load wrote, so any that both sides add could be those.
    return compare()
        .map(Comparison::found)
        .map(
            rest ->
                (rest.sameRows() || overlaps.hasRanges())
                    && !(rest.oursAdded() && rest.theirsAdded()))
        .orElse(true);
  }

  private void refuseConflicts(Ruling ruling, Findings found) {
    if (ruling.reason() != null) {
      throw new Conflict(
          "it has no primary key, and " + ruling.reason(), Conflict.Kind.KEYLESS_ROWS);
    }
    if (!merges(ruling.rest(), found)) {
      throw new Conflict(
          "it has no primary key, and both sides changed or removed "
              + MergeQueries.sample(rowsRemovedByBoth(ruling.rest()), context).orElseThrow(),
          Conflict.Kind.KEYLESS_ROWS);
    }
    if (!found.removedByBoth()) {
      refuseRepeats(
          repeat -> !overlaps.isEmpty() && (!found.theirsAdded() || countsOnce(repeat, ruling)));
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

  /** Whether each row that the commit added is still on both sides, in an overlap. */
  private boolean countsOnce(RowHistory.Repeat repeat, Ruling ruling) {
    Writes writes = repeat.writes();
    if (writes == null || !writes.fit(deltas.columns())) {
      return false;
    }
    List<Term> terms = new ArrayList<>();
    for (Writes.Span span : writes.spans()) {
      TableDelta delta = span.before().deltaTo(span.after(), deltas.columns(), context);
      terms.add(Term.of(delta.removed(), 0, -1));
      terms.add(Term.of(delta.added(), 0, 1));
    }
    Tally net = Tally.of(terms);
    Plan added = net.where(net.compare(0, ">")).plan();
    Tally once =
        ruling.changes().where(Exprs.and(ruling.agreed(), ruling.changes().ours(">"))).tally();
    return !MergeQueries.hasRows(
        Cells.join(Plan.JoinKind.ANTI, added, net.identity(), once.plan(), once.identity()),
        context);
  }

  private Findings examine(BagChanges changes) {
    Expr differ = changes.oursToTheirs("<>");
    Expr oursAdded = changes.ours(">");
    Expr theirsAdded = changes.theirs(">");
    List<Boolean> any =
        RangeQueries.anyMeets(
            changes.plan(),
            List.of(
                changes.removedByBoth(),
                differ,
                Exprs.or(
                    List.of(oursAdded, theirsAdded, Exprs.and(changes.removedByBoth(), differ))),
                changes.shared(),
                oursAdded,
                theirsAdded),
            context);
    return new Findings(any.get(0), !any.get(1), !any.get(2), any.get(3), any.get(4), any.get(5));
  }

  /** False if the rows that both sides removed stand in the way. */
  boolean merges(BagChanges changes, Findings found) {
    return !found.removedByBoth()
        || (found.onlyRemovals()
            && !MergeQueries.hasRows(
                changes
                    .where(changes.removedByBoth())
                    .tally()
                    .matching(LocatedRows.of(deltas.ourRows())),
                context));
  }

  Plan rowsRemovedByBoth(BagChanges changes) {
    return Plan.Project.keep(
        changes.where(changes.removedByBoth()).plan(), changes.values(deltas.columns().size()));
  }
}

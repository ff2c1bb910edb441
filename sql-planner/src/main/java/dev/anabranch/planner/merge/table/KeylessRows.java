package dev.anabranch.planner.merge.table;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.Tally;
import dev.anabranch.engine.rowmerge.Tally.Term;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Merges the rows of a table with no key, as a bag. */
final class KeylessRows {
  private static final int OURS = 0;
  private static final int THEIRS = 1;
  private static final int SHARED = 2;

  private final RowDeltas deltas;
  private final StatementContext context;
  private final RowSource addedByBoth;
  private final Tally tally;
  private final Expr removedByBoth;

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

  KeylessRows(RowDeltas deltas, StatementContext context) {
    this.deltas = deltas;
    this.context = context;
    this.addedByBoth = deltas.addedByBoth();
    this.tally =
        Tally.of(
            List.of(
                Term.of(deltas.ours().removed(), OURS, -1),
                Term.of(deltas.ours().added(), OURS, 1),
                Term.of(deltas.theirs().removed(), THEIRS, -1),
                Term.of(deltas.theirs().added(), THEIRS, 1),
                Term.of(addedByBoth, SHARED, 1)));
    this.removedByBoth = Exprs.and(tally.compare(OURS, "<"), tally.compare(THEIRS, "<"));
  }

  /**
   * Returns false if both sides hold the same rows already. {@code objection} is what the sides'
   * commits say against the merge, whatever their rows are.
   */
  boolean merge(Supplier<Optional<String>> objection, RowEdit edit) {
    boolean bothRemovedRows =
        !Queries.isEmpty(deltas.ours().removed()) && !Queries.isEmpty(deltas.theirs().removed());
    if (!bothRemovedRows && Queries.isEmpty(addedByBoth)) {
      refuse(objection.get());
      edit.repeatTheirs();
      return true;
    }
    Findings found = examine();
    if (!found.removedByBoth()) {
      refuse(objection.get());
      if (found.sharedRows()) {
        throw new Conflict("it has no primary key, and the same rows would arrive twice");
      }
    } else if (found.sameRows()) {
      return false;
    } else if (!merges(found)) {
      throw new Conflict(
          "it has no primary key, and both sides changed or removed "
              + Queries.sample(rowsRemovedByBoth(), context).orElseThrow(),
          Conflict.Kind.KEYLESS_ROWS);
    }
    RowSource added = deltas.theirs().added();
    Plan edits = Tally.net(deltas.theirs().removed(), added).edits(deltas.concerned(), added);
    try (BatchStream batches = context.run(edits)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        edit.add(batch);
      }
    }
    return true;
  }

  private static void refuse(Optional<String> objection) {
    if (objection.isPresent()) {
      throw new Conflict("it has no primary key, and " + objection.get());
    }
  }

  Findings examine() {
    Expr differ = Exprs.test("<>", tally.counts().get(OURS), tally.counts().get(THEIRS));
    Expr oursAdded = tally.compare(OURS, ">");
    Expr theirsAdded = tally.compare(THEIRS, ">");
    List<Boolean> any =
        Queries.anyMeets(
            tally,
            List.of(
                removedByBoth,
                differ,
                Exprs.or(List.of(oursAdded, theirsAdded, Exprs.and(removedByBoth, differ))),
                Exprs.and(oursAdded, theirsAdded, tally.compare(SHARED, ">")),
                oursAdded,
                theirsAdded),
            context);
    return new Findings(any.get(0), !any.get(1), !any.get(2), any.get(3), any.get(4), any.get(5));
  }

  /** Whether the rows that both sides removed stand in the way. */
  boolean merges(Findings found) {
    return !found.removedByBoth()
        || found.sameRows()
        || (found.onlyRemovals()
            && !Queries.hasRows(
                tally.where(removedByBoth).matching(LocatedRows.of(deltas.ourRows())), context));
  }

  Plan rowsRemovedByBoth() {
    return Plan.Project.keep(
        tally.where(removedByBoth).plan(), tally.identity().subList(0, deltas.columns().size()));
  }
}

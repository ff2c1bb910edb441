package dev.anabranch.database.merge.table;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.engine.rowmerge.RowMultiset.Term;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** For each distinct row, how many copies each side of a merge gained or lost against the base. */
record BagChanges(RowMultiset tally) {
  private static final int OURS = 0;
  private static final int THEIRS = 1;
  private static final int SHARED = 2;
  private static final int OUR_UPSERTS = 3;
  private static final int THEIR_UPSERTS = 4;

  static BagChanges of(RowDeltas deltas) {
    return new BagChanges(RowMultiset.of(termsOf(deltas)));
  }

  /**
   * Counts only the rows that {@code narrow} keeps, and also counts the copies that each side's
   * {@code MERGE INTO} wrote.
   */
  static BagChanges of(
      RowDeltas deltas,
      List<RowSource> ourUpserts,
      List<RowSource> theirUpserts,
      UnaryOperator<Term> narrow) {
    List<Term> terms = new ArrayList<>(termsOf(deltas));
    ourUpserts.forEach(rows -> terms.add(Term.of(rows, OUR_UPSERTS, 1)));
    theirUpserts.forEach(rows -> terms.add(Term.of(rows, THEIR_UPSERTS, 1)));
    return new BagChanges(RowMultiset.of(terms.stream().map(narrow).toList()));
  }

  private static List<Term> termsOf(RowDeltas deltas) {
    RowSource shared = deltas.addedByBoth();
    List<Term> terms =
        new ArrayList<>(
            List.of(
                Term.of(deltas.ours().removed(), OURS, -1),
                Term.of(deltas.ours().added(), OURS, 1),
                Term.of(deltas.theirs().removed(), THEIRS, -1),
                Term.of(deltas.theirs().added(), THEIRS, 1),
                Term.of(shared, SHARED, 1)));
    if (!MergeQueries.isEmpty(shared)) {
      // Both sides may have gone on from one flush, whose file holds rows that the base had.
      terms.add(Term.of(deltas.removedByBoth(), SHARED, -1));
    }
    return terms;
  }

  Plan plan() {
    return tally.plan();
  }

  /** The same counts, over a plan that adds columns to this one's. */
  BagChanges in(Plan wider) {
    return new BagChanges(new RowMultiset(wider, tally.identity(), tally.counts()));
  }

  BagChanges where(Expr condition) {
    return new BagChanges(tally.where(condition));
  }

  /** The columns that hold the row's values; {@code width} is the table's number of columns. */
  List<Column> values(int width) {
    return tally.identity().subList(0, width);
  }

  /** Compares our count with zero. */
  Expr ours(String operator) {
    return tally.compare(OURS, operator);
  }

  Expr theirs(String operator) {
    return tally.compare(THEIRS, operator);
  }

  Expr oursToTheirs(String operator) {
    return Exprs.test(operator, tally.counts().get(OURS), tally.counts().get(THEIRS));
  }

  Expr removedByBoth() {
    return Exprs.and(ours("<"), theirs("<"));
  }

  /**
   * True for a row that both sides gained from the same position of the same file, as after a
   * cherry-pick.
   */
  Expr shared() {
    return Exprs.and(ours(">"), theirs(">"), tally.compare(SHARED, ">"));
  }

  Expr upsertedByUs() {
    return tally.compare(OUR_UPSERTS, ">");
  }

  Expr upsertedByThem() {
    return tally.compare(THEIR_UPSERTS, ">");
  }

  /** Their changes alone, as {@link RowMultiset#net} would give them. */
  RowMultiset theirNet() {
    return new RowMultiset(
        tally.where(theirs("<>")).plan(), tally.identity(), List.of(tally.counts().get(THEIRS)));
  }
}

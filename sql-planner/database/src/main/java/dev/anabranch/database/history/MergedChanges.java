package dev.anabranch.database.history;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The changes that a merge brought to its target. For each row, they are the source's own if those
 * lead from the target's row to the merged one. Otherwise the merge made the change itself.
 *
 * <pre>
 * base    source         target   merged    listed
 * (1, a)  (1, b) (1, c)  (1, a)   (1, c)    the source's two changes
 * (2, a)  (2, b)         (2, x)   (2, bx)   x to bx, by the merge
 * (3, a)  (3, b)         (3, x)   (3, x)    nothing
 * </pre>
 */
final class MergedChanges {
  private final HistoryRun run;
  private final Feed feed;
  private final List<Field> shown;
  private final List<Field> fields;
  private final VersionFilter filter;

  private MergedChanges(HistoryRun run, Feed feed, List<Field> shown, VersionFilter filter) {
    this.run = run;
    this.feed = feed;
    this.shown = shown;
    this.fields = Changes.fields(shown);
    this.filter = filter;
  }

  /** Rows of {@link Changes}, in order. */
  static BatchStream of(
      HistoryRun run, Feed feed, Feed.Merge merge, List<Field> shown, VersionFilter filter) {
    return new MergedChanges(run, feed, shown, filter.within(merge.fixed())).changes(merge);
  }

  /** The merges within its source come first, each adding its result to the source around it. */
  private BatchStream changes(Feed.Merge outer) {
    int[] opening = new int[outer.number() - outer.first() + 1];
    for (int number = outer.first(); number <= outer.number(); number++) {
      Feed.Merge merge = feed.merges().get(number);
      if (merge != null) {
        opening[merge.first() - outer.first()]++;
      }
    }
    Deque<KeptPlan> sources = new ArrayDeque<>();
    for (int number = outer.first(); number < outer.number(); ) {
      for (int i = 0; i < opening[number - outer.first()]; i++) {
        sources.push(run.keep(fields));
      }
      Feed.Merge merge = feed.merges().get(number);
      int end = number + 1;
      while (merge == null
          && opening[end - outer.first()] == 0
          && !feed.merges().containsKey(end)) {
        end++;
      }
      BatchStream rows =
          merge == null
              ? diffs(feed.steps().subList(number, end), number)
              : settle(merge, sources.pop());
      sources.getFirst().addAll(rows);
      number = end;
    }
    return settle(outer, sources.pop());
  }

  private BatchStream diffs(List<HistoryStep> steps, int first) {
    return StepDiffs.of(run, steps, first, shown, filter, StepDiffs.Form.ORDERED, Changes::plan);
  }

  private BatchStream settle(Feed.Merge merge, KeptPlan source) {
    BatchStream net = diffs(List.of(feed.steps().get(merge.number())), merge.number());
    if (source.isEmpty()) {
      source.close();
      return net;
    }
    KeptPlan own = run.keep(fields).addAll(net);
    KeptPlan rejected = rejected(merge, source, own);
    BatchStream rows =
        rejected.isEmpty()
            ? source.stream()
            : run.start(
                new Changes(
                        Cells.union(
                            List.of(
                                matching(Plan.JoinKind.ANTI, source, rejected, merge),
                                matching(Plan.JoinKind.SEMI, own, rejected, merge))))
                    .sorted());
    return StreamedRows.map(
        rows, batch -> batch, () -> List.of(source, own, rejected).forEach(KeptPlan::close));
  }

  /** The {@link #keyOf keys} of the rows whose changes in the source are not to be listed. */
  private KeptPlan rejected(Feed.Merge merge, KeptPlan source, KeptPlan own) {
    try (KeptPlan doubtful = run.keep(doubtful(merge, source, own))) {
      int width = doubtful.fields().size() - 1;
      KeptPlan rejected = run.keep(doubtful.fields().subList(0, width));
      if (doubtful.isEmpty()) {
        return rejected;
      }
      rejected.addAll(run.start(keysWhere(doubtful, ">")));
      HistoryStep target = merge.target();
      if (target != null && rejected.rows().size() < doubtful.rows().size()) {
        // Changes that cancel out, as an insert and a delete do, fit if the target left the row.
        try (KeptPlan changed = run.keep(fields).addAll(diffs(List.of(target), 0))) {
          Plan cancelled = keysWhere(doubtful, "=");
          Plan touched =
              Cells.union(List.of(keys(changed, true, merge), keys(changed, false, merge)));
          rejected.addAll(
              run.start(
                  Cells.join(
                      Plan.JoinKind.SEMI,
                      cancelled,
                      cancelled.columns(),
                      touched,
                      touched.columns())));
        }
      }
      return rejected;
    }
  }

  /**
   * The keys for which the source's changes do not add up to the merge's, or add up to nothing. The
   * last column counts the rows by which the two sums differ.
   */
  private static Plan doubtful(Feed.Merge merge, KeptPlan source, KeptPlan own) {
    RowMultiset sums =
        RowMultiset.of(
            List.of(
                term(source, true, 0),
                term(source, false, 0),
                term(own, true, 1),
                term(own, false, 1)));
    Extended rows = new Extended(sums.plan());
    List<Column> key = rows.add(keyOf(sums.identity(), merge));
    List<Column> flags =
        rows.add(
            List.of(
                Exprs.test("<>", sums.counts().get(0), sums.counts().get(1)),
                sums.compare(1, "<>")));
    Column differing = new Column("differing", DataType.BIGINT);
    Column changed = new Column("changed", DataType.BIGINT);
    Plan byKey =
        new Plan.Aggregate(
            rows.plan(),
            key,
            List.of(countIf(differing, flags.get(0)), countIf(changed, flags.get(1))));
    Expr inDoubt = Exprs.or(List.of(withZero(differing, ">"), withZero(changed, "=")));
    return Plan.Project.keep(new Plan.Filter(byKey, inDoubt), Extended.plus(key, differing));
  }

  private static RowMultiset.Term term(KeptPlan rows, boolean before, int count) {
    Changes changes = new Changes(rows.plan());
    return new RowMultiset.Term(
        changes.having(before), changes.row(before), count, before ? -1 : 1);
  }

  private static AggregateCall countIf(Column output, Column flag) {
    return new AggregateCall(output, "count", List.of(), false, flag, List.of());
  }

  private static Expr withZero(Column count, String operator) {
    return Exprs.test(operator, count, new Expr.Literal(0L, DataType.BIGINT));
  }

  private static Plan keysWhere(KeptPlan doubtful, String differing) {
    Plan rows = doubtful.plan();
    List<Column> columns = rows.columns();
    int width = columns.size() - 1;
    return Plan.Project.keep(
        new Plan.Filter(rows, withZero(columns.get(width), differing)), columns.subList(0, width));
  }

  /** What tells rows apart. If the key changed so that nothing does, all rows count as one. */
  private static List<Expr> keyOf(List<? extends Expr> row, Feed.Merge merge) {
    return merge.fixed().isEmpty()
        ? List.of(Exprs.TRUE)
        : merge.fixed().stream().sorted().<Expr>map(row::get).toList();
  }

  private static Plan keys(KeptPlan rows, boolean before, Feed.Merge merge) {
    Changes changes = new Changes(rows.plan());
    return Cells.select(changes.having(before), keyOf(changes.row(before), merge));
  }

  private static Plan matching(Plan.JoinKind kind, KeptPlan rows, KeptPlan keys, Feed.Merge merge) {
    Changes changes = new Changes(rows.plan());
    Extended keyed = new Extended(changes.plan());
    List<Column> key = keyed.add(keyOf(changes.eitherRow(), merge));
    Plan listed = keys.plan();
    return Plan.Project.keep(
        Cells.join(kind, keyed.plan(), key, listed, listed.columns()), changes.plan().columns());
  }
}

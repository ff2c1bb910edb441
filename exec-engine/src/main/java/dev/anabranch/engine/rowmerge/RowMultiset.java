package dev.anabranch.engine.rowmerge;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows as a multiset, for tables with no key: one row for each distinct value, with signed counts
 * of its copies. Removing {a, a, b} and adding {a, c} nets a: -1, b: -1, c: +1.
 *
 * @param identity the grouping columns: see {@link Cells#identity}
 */
public record RowMultiset(Plan plan, List<Column> identity, List<Column> counts) {
  /** Each of these rows adds {@code weight} to the counter with the index {@code count}. */
  public record Term(Plan rows, List<Column> values, int count, int weight) {
    public static Term of(RowSource source, int count, int weight) {
      LocatedRows rows = LocatedRows.of(source);
      return new Term(rows.plan(), rows.values(), count, weight);
    }
  }

  public static RowMultiset of(List<Term> terms) {
    int counters = terms.stream().mapToInt(Term::count).max().orElseThrow() + 1;
    List<Plan> weighted = new ArrayList<>();
    for (Term term : terms) {
      List<Expr> values = Cells.identity(term.values());
      for (int count = 0; count < counters; count++) {
        values.add(new Expr.Literal(count == term.count() ? term.weight() : 0, DataType.INT));
      }
      weighted.add(Cells.select(term.rows(), values));
    }
    Plan all = Cells.union(weighted);
    int width = all.columns().size() - counters;
    List<AggregateCall> sums =
        all.columns().stream()
            .skip(width)
            .map(weight -> AggregateCall.of(new Column("count", DataType.BIGINT), "sum", weight))
            .toList();
    List<Column> identity = all.columns().subList(0, width);
    return new RowMultiset(
        new Plan.Aggregate(all, identity, sums),
        identity,
        sums.stream().map(AggregateCall::output).toList());
  }

  /** The rows whose number changed, and by how much. Rows that only moved cancel out. */
  public static RowMultiset net(RowSource removed, RowSource added) {
    RowMultiset all = of(List.of(Term.of(removed, 0, -1), Term.of(added, 0, 1)));
    return all.where(all.compare(0, "<>"));
  }

  /** Compares one of the counts with zero. */
  public Expr compare(int count, String operator) {
    return Exprs.test(operator, counts.get(count), Cells.bigint(0));
  }

  public RowMultiset where(Expr condition) {
    return new RowMultiset(new Plan.Filter(plan, condition), identity, counts);
  }

  /** The values of the {@code rows} that occur in this tally. */
  public Plan matching(LocatedRows rows) {
    Plan stored = Cells.select(rows.plan(), Cells.identity(rows.values()));
    Plan matched = Cells.join(Plan.JoinKind.SEMI, stored, stored.columns(), plan, identity);
    return Plan.Project.keep(matched, stored.columns().subList(0, rows.values().size()));
  }

  /**
   * Picks the stored rows that apply a {@link #net} change. The columns are the file and position
   * of a row of {@code removable} to delete, and those of a row of {@code added} to add.
   */
  public Plan edits(List<RowSource> removable, RowSource added) {
    LocatedRows chosen =
        choose(
            Cells.union(
                List.of(signed(LocatedRows.of(removable), -1), signed(LocatedRows.of(added), 1))));
    return Cells.select(
        chosen.plan(),
        List.of(
            Cells.onlyIf(compare(0, "<"), chosen.file()),
            chosen.position(),
            Cells.onlyIf(compare(0, ">"), chosen.file()),
            chosen.position()));
  }

  /** Picks from the candidates as many copies of each row as a {@link #net} change added. */
  public LocatedRows gained(List<RowSource> candidates) {
    LocatedRows rows = LocatedRows.of(candidates);
    LocatedRows chosen = choose(signed(rows, 1));
    return new LocatedRows(
        chosen.plan(),
        chosen.values().subList(0, rows.values().size()),
        chosen.file(),
        chosen.position());
  }

  /** Keeps as many copies of each row as its count says, of those whose sign matches the count. */
  private LocatedRows choose(Plan copies) {
    List<Column> key = copies.columns().subList(0, identity.size());
    Column sign = copies.columns().get(key.size() + 2);
    Expr wanted = Functions.call("*", sign, counts.get(0));
    Plan eligible =
        new Plan.Filter(
            Cells.join(Plan.JoinKind.INNER, copies, key, plan, identity),
            Exprs.test(">", wanted, Cells.bigint(0)));
    Column copy = new Column("copy", DataType.BIGINT);
    WindowCall numbering =
        new WindowCall(AggregateCall.of(copy, "row_number"), WindowCall.Frame.DEFAULT, false);
    return new LocatedRows(
        new Plan.Filter(
            new Plan.Window(eligible, key, List.of(), List.of(numbering)),
            Exprs.test("<=", copy, wanted)),
        key,
        copies.columns().get(key.size()),
        copies.columns().get(key.size() + 1));
  }

  private static Plan signed(LocatedRows rows, int sign) {
    List<Expr> identity = Cells.identity(rows.values());
    return Cells.select(
        rows.plan(), Cells.concat(identity, rows.file(), rows.position(), Cells.bigint(sign)));
  }
}

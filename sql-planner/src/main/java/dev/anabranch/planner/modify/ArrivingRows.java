package dev.anabranch.planner.modify;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.constraint.UniqueKey;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.result.Result;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;

/** Writes rows that come from outside, and have only some of a table's columns. */
public final class ArrivingRows {
  private final TargetTable target;
  private final List<Integer> positions;

  /** No {@code columns} means all of them. */
  public ArrivingRows(VersionedTable table, List<String> columns, StatementContext context) {
    this.target = TargetTable.of(table, null, context);
    this.positions = target.positions(columns);
  }

  /** Where the columns are in the table. */
  public List<Integer> positions() {
    return positions;
  }

  /** What the table gives the column of this index if a row leaves it out. */
  public Expr defaultOf(int index) {
    return target.defaults().valueOf(positions.get(index));
  }

  /** Inserts a row of {@code values} for each row of the plan, and returns their number. */
  public long insert(Plan rows, List<? extends Expr> values) {
    Plan whole = target.project(rows, target.complete(positions, values));
    return run(RowChanges.inserting(whole, new RowChanges.ChangeOnce()));
  }

  /**
   * Puts each row in the place of the one with its primary key, or only removes that one where it
   * is not {@code present}. No key may come twice. Columns that do not arrive keep their values.
   */
  public void replaceByKey(Plan rows, List<? extends Expr> values, Expr present) {
    Plan stored = target.scan().plan();
    List<Expr.Column> old = stored.columns();
    List<Expr> row = new ArrayList<>(target.complete(positions, values));
    UniqueKey key =
        UniqueKey.allOf(target.table()).stream().filter(UniqueKey::primary).findAny().orElseThrow();
    Expr sameKey =
        Exprs.and(
            key.positions().stream().map(i -> Exprs.test("=", row.get(i), old.get(i))).toList());
    Expr exists = Exprs.test("is not null", old.get(old.size() - 1));
    for (int i = 0; i < row.size(); i++) {
      if (!positions.contains(i)) {
        row.set(i, new Expr.Case(List.of(exists, old.get(i), row.get(i)), old.get(i).type()));
      }
    }
    Plan joined =
        new Plan.Filter(
            Plan.Join.of(Plan.JoinKind.LEFT, rows, stored, sameKey),
            Exprs.or(List.of(exists, present)));
    run(
        new RowChanges(
            RowChanges.project(joined, row, old, present),
            true,
            true,
            TargetTable.everyColumn(row),
            new RowChanges.ChangeOnce()));
  }

  private long run(RowChanges changes) {
    Result result = new RowModification(target, changes, false).run();
    if (result.generatedKeys() != null) {
      result.generatedKeys().batches().close();
    }
    return result.updateCount();
  }
}

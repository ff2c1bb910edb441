package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.GeneratedColumns;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes rows that the driver itself has chosen, for a referential action or a merge. */
public final class LocatedEdits {
  private LocatedEdits() {}

  /** {@code rows} are some of the table's as it is now. */
  public static void delete(VersionedTable table, LocatedRows rows, QueryContext context) {
    Plan plan = RowChanges.project(rows.plan(), List.of(), columnsOf(rows), Exprs.FALSE);
    RowChanges changes = new RowChanges(plan, false, true, Set.of(), new RowChanges.ChangeOnce());
    new RowModification(TargetTable.of(table, null, context), changes, false).run();
  }

  /** {@code values} has the new value of each column to set, by position; empty is its default. */
  public static void update(
      VersionedTable table,
      LocatedRows rows,
      Map<Integer, Optional<Expr>> values,
      QueryContext context) {
    TargetTable target = TargetTable.of(table, null, context);
    List<Expr> row = new ArrayList<>(rows.values());
    values.forEach(
        (position, value) ->
            row.set(position, value.orElseGet(() -> target.defaults().valueOf(position))));
    for (int position = 0; position < row.size(); position++) {
      DataType type = target.rules().types().get(position);
      if (!row.get(position).type().equals(type)) {
        row.set(position, new Expr.Cast(row.get(position), type, Expr.Cast.Mode.ASSIGNMENT));
      }
    }
    Plan plan = RowChanges.project(rows.plan(), row, columnsOf(rows), Exprs.TRUE);
    RowChanges changes =
        new RowChanges(plan, true, true, values.keySet(), new RowChanges.ChangeOnce());
    new RowModification(target, changes, false).run();
  }

  /** Rewrites those of the rows whose generated columns are not what their other values give. */
  public static void regenerate(VersionedTable table, LocatedRows rows, QueryContext context) {
    GeneratedColumns generated = TableRules.of(table, context).generated();
    List<Expr> computed = generated.compute(rows.values());
    Map<Integer, Optional<Expr>> values = new HashMap<>();
    List<Expr> stale = new ArrayList<>();
    for (int position : generated.positions()) {
      values.put(position, Optional.of(computed.get(position)));
      stale.add(
          Exprs.test("is distinct from", rows.values().get(position), computed.get(position)));
    }
    update(table, rows.in(new Plan.Filter(rows.plan(), Exprs.or(stale))), values, context);
  }

  private static List<Column> columnsOf(LocatedRows rows) {
    List<Column> all = new ArrayList<>(rows.values());
    all.addAll(List.of(rows.file(), rows.position()));
    return all;
  }
}

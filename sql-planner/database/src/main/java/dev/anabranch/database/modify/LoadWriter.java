package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Writes the rows of a load, which may supply only some of the table's columns. */
public final class LoadWriter {
  private final TargetTable target;
  private final List<Integer> positions;

  /** No {@code columns} means all of them. */
  public LoadWriter(VersionedTable table, List<String> columns, QueryContext context) {
    this.target = TargetTable.of(table, null, context);
    this.positions = target.positions(columns);
  }

  /** The table position of each supplied column. */
  public List<Integer> positions() {
    return positions;
  }

  /** The default of the supplied column at this index. */
  public Expr defaultOf(int index) {
    return target.defaults().valueOf(positions.get(index));
  }

  /** Inserts a row of {@code values} for each row of the plan, and returns their number. */
  public long insert(Plan rows, List<? extends Expr> values) {
    Plan whole = target.project(rows, target.complete(positions, values));
    return run(RowChanges.inserting(whole, new RowChanges.ChangeOnce()));
  }

  /** As {@link #insert}, but the new rows replace all existing rows. */
  public long overwrite(Plan rows, List<? extends Expr> values) {
    Plan whole = target.project(rows, target.complete(positions, values));
    RowChanges changes = RowChanges.inserting(whole, new RowChanges.ChangeOnce());
    TableContents before = target.table().contents();
    try (TableEdit edit = new TableEdit(target)) {
      edit.removeAll();
      long count = countOf(edit.commit(changes, edit.apply(changes, false)));
      if (!target.table().contents().isSameAs(before)) {
        target.table().declare(TableRange.WHOLE_TABLE.toOverwriteOf(target.table()));
      }
      return count;
    }
  }

  /**
   * Upserts each row by its primary key or, where {@code present} is false, deletes the row with
   * that key. No key may occur twice. Columns that are not supplied keep their values. Returns the
   * number of rows changed; a row that equals the stored one is not written.
   */
  public long replaceByKey(Plan rows, List<? extends Expr> values, Expr present) {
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
    Expr differs =
        Exprs.or(
            positions.stream()
                .map(i -> Exprs.test("is distinct from", row.get(i), old.get(i)))
                .toList());
    Plan joined =
        new Plan.Filter(
            Plan.Join.of(Plan.JoinKind.LEFT, rows, stored, sameKey),
            new Expr.Case(List.of(present, differs, exists), DataType.BOOLEAN));
    return run(
        new RowChanges(
            RowChanges.project(joined, row, old, present),
            true,
            true,
            TargetTable.everyColumn(row),
            new RowChanges.ChangeOnce()));
  }

  private long run(RowChanges changes) {
    return countOf(new RowModification(target, changes, false).run());
  }

  private static long countOf(Result result) {
    if (result.generatedKeys() != null) {
      result.generatedKeys().batches().close();
    }
    return result.updateCount();
  }
}

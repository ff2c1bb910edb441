package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.range.RangeSql;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code INSERT OVERWRITE}: the new rows replace all rows, or those of a range, in one snapshot.
 */
final class Overwrite implements Modification {
  private record Range(String text, List<Column> input, Expr predicate, RowChanges deletion) {}

  private final TargetTable target;
  private final RowChanges insertion;
  private final boolean inOrder;
  private final @Nullable Range range;

  Overwrite(Dml.Insert insert, TargetTable target, RowChanges insertion, boolean inOrder) {
    this.target = target;
    this.insertion = insertion;
    this.inOrder = inOrder;
    VersionedTable table = target.table();
    if (insert.onConflict() != null) {
      throw SqlState.NOT_SUPPORTED.error("INSERT OVERWRITE with ON CONFLICT is not supported.");
    }
    Fragment where = insert.replaceWhere();
    if (where == null && table.spec().isPartitioned()) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s is partitioned, so INSERT OVERWRITE must say which rows it replaces. Add REPLACE"
              + " WHERE and a predicate; TRUE replaces them all.",
          table.name());
    }
    this.range = where == null ? null : bind(where, target);
  }

  private static Range bind(Fragment where, TargetTable target) {
    List<Column> input = TableRows.newColumns(target.table());
    Expr predicate = target.context().binder().bindCondition(where.expression(), input);
    return new Range(
        where.text(), input, predicate, UpdatePlanner.delete(null, where.expression(), target));
  }

  @Override
  public Plan plan() {
    return new RowModification(target, insertion, inOrder).plan();
  }

  @Override
  public Result run() {
    VersionedTable table = target.table();
    TableContents before = table.contents();
    try (TableEdit edit = new TableEdit(target, insertion.canBeSorted(target.table(), inOrder))) {
      if (range == null) {
        edit.removeAll();
      } else {
        edit.constraints().requireRange(range.predicate(), range.input(), range.text());
        edit.apply(range.deletion(), false);
      }
      Result result = edit.commit(insertion, edit.apply(insertion, inOrder));
      TableRange replaced =
          range == null
              ? TableRange.WHOLE_TABLE
              : new RangeSql(table, range.input(), target.context())
                  .of(range.predicate(), range.text());
      target.declareOverwrite(replaced.toOverwriteOf(table), before);
      return result;
    }
  }
}

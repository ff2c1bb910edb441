package dev.anabranch.database.range;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.transaction.DeletePredicate;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the exact predicate of a {@code DELETE}, and later tests it on rows that the transaction
 * wrote afterwards. The range stored for the {@code DELETE} may be too wide to decide that.
 */
public final class DeletePredicates {
  private DeletePredicates() {}

  /**
   * Captures the predicate. Null if it could give another answer later, as when it is volatile or
   * reads an external file.
   */
  public static @Nullable DeletePredicate keep(
      Plan chosen, Plan scan, VersionedTable table, QueryContext context) {
    Map<Integer, Column> columns = TableRange.byId(table.schema().columns(), scan.columns());
    if (Plans.contains(chosen, step -> Plans.hasVolatile(step) || readsOutside(step))
        || !columns.values().containsAll(Plans.readAmong(chosen, scan.columns()))) {
      return null;
    }
    return new DeletePredicate(
        pinned(chosen, scan, context), scan, columns, RangeSql.zoneOf(context));
  }

  private static boolean readsOutside(Plan step) {
    return step instanceof Plan.Scan scan
        && !(scan.source() instanceof TableSource || scan.source() instanceof BatchSource);
  }

  /** Folds constants, so that parameters and the current time keep their present values. */
  private static Plan pinned(Plan plan, Plan scan, QueryContext context) {
    return plan == scan
        ? scan
        : Plans.mapInputs(plan, input -> pinned(input, scan, context))
            .mapExpressions(expression -> RangeSql.fold(expression, context));
  }

  /**
   * Whether the {@code DELETE} would have removed one of the rows; true if that cannot be told.
   * {@code values} has the rows' columns by field id.
   */
  static boolean mayMatch(
      DeletePredicate selection, Plan rows, Map<Integer, Column> values, QueryContext context) {
    List<Plan.Assignment> row = new ArrayList<>();
    for (Map.Entry<Integer, Column> then : selection.columns().entrySet()) {
      Column now = values.get(then.getKey());
      if (now == null || !now.type().equals(then.getValue().type())) {
        return true;
      }
      row.add(new Plan.Assignment(then.getValue(), now));
    }
    for (Column hidden : selection.scan().columns()) {
      if (!selection.columns().containsValue(hidden)) {
        row.add(new Plan.Assignment(hidden, Exprs.nullOf(hidden.type())));
      }
    }
    Plan chosen = replaced(selection.plan(), selection.scan(), new Plan.Project(rows, row));
    try {
      return !selection.zone().equals(RangeSql.zoneOf(context))
          || RangeQueries.anyMatch(chosen, List.<Expr>of(Exprs.TRUE), context).get(0);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return true;
    }
  }

  private static Plan replaced(Plan plan, Plan scan, Plan rows) {
    return plan == scan ? rows : Plans.mapInputs(plan, input -> replaced(input, scan, rows));
  }
}

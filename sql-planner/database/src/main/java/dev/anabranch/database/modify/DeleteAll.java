package dev.anabranch.database.modify;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;

/**
 * A {@code DELETE} with no condition, or one that is simply true. It counts the rows, and drops the
 * files whole.
 */
record DeleteAll(TargetTable target) implements Modification {
  static boolean appliesTo(Dml.Delete delete, TargetTable target) {
    ParsedExpression where = delete.where();
    return delete.using() == null
        && (where == null || isTrue(target.scan().condition(where, Exprs.TRUE), target.context()));
  }

  private static boolean isTrue(Expr condition, QueryContext context) {
    // A statement that is only being described has no values for its parameters.
    int known = context.evaluation().parameters().size();
    if (!Exprs.columns(condition).isEmpty()
        || !Functions.isDeterministic(condition)
        || Exprs.contains(condition, e -> e instanceof Expr.Parameter p && p.index() >= known)) {
      return false;
    }
    try {
      return Boolean.TRUE.equals(Constants.evaluate(condition, context.evaluation()));
    } catch (AnabranchException e) {
      // The ordinary DELETE will raise it, but only if the table has a row to test.
      TableRange.rethrowUnlessExpressionError(e);
      return false;
    }
  }

  @Override
  public Plan plan() {
    if (target.returned() != null) {
      return rowByRow().plan();
    }
    return new Plan.Aggregate(
        TableRows.scan(target.table(), target.context()),
        List.of(),
        List.of(AggregateCall.of(new Column("rows", DataType.BIGINT), "count")));
  }

  @Override
  public Result run() {
    VersionedTable table = target.table();
    TableContents before = table.contents();
    Result result = target.returned() == null ? dropFiles() : rowByRow().run();
    // Only a table with no key records an overwrite. With a key, this is an ordinary DELETE.
    if (table.mergesAsBag()) {
      target.declareOverwrite(TableRange.WHOLE_TABLE.toOverwriteOf(table).asImplied(), before);
    }
    return result;
  }

  private Result dropFiles() {
    long count;
    try (BatchStream counted = target.context().run(plan())) {
      count = requireNonNull(counted.next()).column(0).flat().longs()[0];
    }
    try (TableEdit edit = new TableEdit(target)) {
      edit.removeAll();
      edit.commit();
    }
    return Result.count(count);
  }

  /** {@code RETURNING} needs the rows themselves. */
  private Modification rowByRow() {
    return new RowModification(target, UpdatePlanner.delete(null, null, target), false);
  }
}

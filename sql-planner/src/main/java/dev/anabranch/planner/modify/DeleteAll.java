package dev.anabranch.planner.modify;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.constraint.TableRows;
import dev.anabranch.planner.result.Result;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;

/** A {@code DELETE} with no condition. It counts the rows, and drops the files whole. */
record DeleteAll(TargetTable target) implements Modification {
  @Override
  public Plan plan() {
    return new Plan.Aggregate(
        TableRows.scan(target.table(), target.context()),
        List.of(),
        List.of(AggregateCall.of(new Column("rows", DataType.BIGINT), "count")));
  }

  @Override
  public Result run() {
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
}

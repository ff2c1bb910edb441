package dev.anabranch.database.history;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/** A plan that grows by computed columns. */
final class Extended {
  private Plan plan;

  Extended(Plan plan) {
    this.plan = plan;
  }

  Plan plan() {
    return plan;
  }

  List<Column> add(List<? extends Expr> values) {
    List<Plan.Assignment> more =
        values.stream()
            .map(value -> new Plan.Assignment(new Column("value", value.type()), value))
            .toList();
    plan = Plan.Project.extend(plan, more);
    return more.stream().map(Plan.Assignment::column).toList();
  }

  /** Numbers the rows of each group from 1. */
  Column number(List<Column> group) {
    return running(
        group, List.of(), AggregateCall.of(new Column("copy", DataType.BIGINT), "row_number"));
  }

  /** Adds the call's result over each group's rows so far. */
  Column running(List<Column> group, List<Plan.SortKey> order, AggregateCall call) {
    WindowCall windowed = new WindowCall(call, WindowCall.Frame.ROWS_SO_FAR, false);
    plan = new Plan.Window(plan, group, order, List.of(windowed));
    return call.output();
  }

  static <T> List<T> plus(List<? extends T> list, T last) {
    return Stream.<T>concat(list.stream(), Stream.of(last)).toList();
  }
}

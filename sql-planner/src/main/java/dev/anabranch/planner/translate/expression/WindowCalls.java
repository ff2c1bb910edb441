package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.translate.scope.Windows;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;

/** Calls with an {@code OVER} clause. */
final class WindowCalls {
  private WindowCalls() {}

  /** A window with what it takes from the windows that it names. */
  private record Definition(SqlNodeList partition, SqlNodeList order, SqlWindow frame) {}

  static Expr bind(SqlCall over, Scope scope) {
    Invocation invocation = Invocation.of(over.operand(0));
    String name = invocation.name();
    Windows windows = scope.windows();
    if (windows == null) {
      boolean filters = scope.clause().equals("WHERE") || scope.clause().equals("HAVING");
      throw SqlState.WINDOWING_ERROR.error(
          "The window function '%s' is not allowed in %s.%s",
          name, scope.clause(), filters ? " Use QUALIFY." : "");
    }
    Declaration.Kind kind = Functions.find(name).map(Declaration::kind).orElse(null);
    if (kind == Declaration.Kind.SCALAR) {
      throw Aggregates.notAnAggregate(name);
    }
    Scope input = windows.input();
    AggregateCall call = invocation.bind(input);
    if (kind == Declaration.Kind.WINDOW
        && (call.distinct() || call.filter() != null || !call.order().isEmpty())) {
      throw SqlState.NOT_SUPPORTED.error(
          "DISTINCT, FILTER and ORDER BY are not supported inside '%s'.", name);
    } else if (kind == Declaration.Kind.AGGREGATE && invocation.ignoreNulls()) {
      throw Aggregates.cannotIgnoreNulls(name);
    }
    SqlNode written = over.operand(1);
    Definition window =
        define(
            written instanceof SqlIdentifier id ? windows.named(id) : (SqlWindow) written, windows);
    List<Column> partition =
        Expressions.bindAll(window.partition(), input).stream()
            .map(input::column)
            .distinct()
            .toList();
    List<SortKey> order = new ArrayList<>();
    for (SqlNode node : window.order()) {
      SortItem item = SortItem.of(node);
      order.add(item.on(input.column(Expressions.bind(item.value(), input))));
    }
    Frames.Framed framed = Frames.bind(window.frame(), order, input);
    return windows.add(
        partition, framed.order(), new WindowCall(call, framed.frame(), invocation.ignoreNulls()));
  }

  private static Definition define(SqlWindow window, Windows windows) {
    SqlIdentifier baseName = window.getRefName();
    if (baseName == null) {
      return new Definition(window.getPartitionList(), window.getOrderList(), window);
    }
    Definition base = define(windows.named(baseName), windows);
    boolean ordered = !window.getOrderList().isEmpty();
    boolean framed = window.getLowerBound() != null;
    if (!window.getPartitionList().isEmpty()
        || (ordered && !base.order().isEmpty())
        || ((ordered || framed) && base.frame().getLowerBound() != null)) {
      throw SqlState.WINDOWING_ERROR.error(
          "A window built on '%s' can only add an ORDER BY or a frame that it lacks.",
          baseName.getSimple());
    }
    return new Definition(
        base.partition(),
        ordered ? window.getOrderList() : base.order(),
        framed ? window : base.frame());
  }
}

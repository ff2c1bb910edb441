package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Windows;
import dev.anabranch.compiler.validate.query.SortItem;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** Calls with an {@code OVER} clause. */
final class WindowCalls {
  private WindowCalls() {}

  static Expr bind(SqlCall over, ExpressionScope scope) {
    AggregateInvocation invocation = AggregateInvocation.of(over.operand(0));
    String name = invocation.name();
    Windows windows = scope.windows();
    if (windows == null) {
      throw SqlState.WINDOWING_ERROR.error(
          "The window function '%s' is not allowed in %s.", name, scope.clause());
    }
    Declaration.Kind kind = Functions.find(name).map(Declaration::kind).orElse(null);
    if (kind == Declaration.Kind.SCALAR) {
      throw Aggregates.notAnAggregate(name);
    }
    ExpressionScope input = windows.input();
    AggregateCall call = invocation.bind(input);
    if (kind == Declaration.Kind.WINDOW
        && (call.distinct() || call.filter() != null || !call.order().isEmpty())) {
      throw SqlState.NOT_SUPPORTED.error(
          "DISTINCT, FILTER and ORDER BY are not supported inside '%s'.", name);
    } else if (kind == Declaration.Kind.AGGREGATE && invocation.ignoreNulls()) {
      throw Aggregates.cannotIgnoreNulls(name);
    }
    SqlWindow window = over.operand(1);
    List<Column> partition =
        Expressions.bindAll(window.getPartitionList(), input).stream()
            .map(input::column)
            .distinct()
            .toList();
    List<SortKey> order = new ArrayList<>();
    for (SqlNode node : window.getOrderList()) {
      SortItem item = SortItem.of(node);
      order.add(item.on(input.column(SortKeys.of(Expressions.bind(item.value(), input)))));
    }
    FrameClauses.Framed framed = FrameClauses.bind(window, order, input);
    return windows.add(
        partition, framed.order(), new WindowCall(call, framed.frame(), invocation.ignoreNulls()));
  }
}

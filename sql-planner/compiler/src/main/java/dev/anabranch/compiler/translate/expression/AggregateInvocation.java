package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.query.SortItem;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate or window function, with its {@code FILTER}, ordering and null treatment
 * taken apart.
 *
 * @param order from {@code ORDER BY} among the arguments, or from {@code WITHIN GROUP}
 */
record AggregateInvocation(
    String name,
    List<SqlNode> arguments,
    boolean distinct,
    @Nullable SqlNode filter,
    List<SqlNode> order,
    boolean withinGroup,
    boolean ignoreNulls) {

  static AggregateInvocation of(SqlCall wrapped) {
    SqlCall call = wrapped;
    SqlNode filter = null;
    List<SqlNode> order = List.of();
    boolean ignoreNulls = false;
    if (call.getKind() == SqlKind.FILTER) {
      filter = call.operand(1);
      call = call.operand(0);
    }
    boolean withinGroup = call.getKind() == SqlKind.WITHIN_GROUP;
    if (withinGroup) {
      order = call.<SqlNodeList>operand(1);
      call = call.operand(0);
    }
    while (call.getKind() == SqlKind.IGNORE_NULLS || call.getKind() == SqlKind.RESPECT_NULLS) {
      ignoreNulls |= call.getKind() == SqlKind.IGNORE_NULLS;
      call = call.operand(0);
    }
    String name = FunctionCalls.name(call);
    List<SqlNode> arguments = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      if (operand instanceof SqlNodeList orderBy) {
        order = orderBy;
      } else {
        arguments.add(operand);
      }
    }
    SqlLiteral quantifier = call.getFunctionQuantifier();
    boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
    return new AggregateInvocation(
        name, arguments, distinct, filter, order, withinGroup, ignoreNulls);
  }

  /** The call over columns of {@code input}, which that scope will compute. */
  AggregateCall bind(ExpressionScope input) {
    Expr kept = filter == null ? Exprs.TRUE : Expressions.condition(filter, input.in("FILTER"));
    Column filterColumn = filter == null ? null : input.column(kept);
    Expr guard = filterColumn == null ? Exprs.TRUE : filterColumn;
    ExpressionScope scope = input.where("is true", guard);
    List<Expr> values = Expressions.bindAll(arguments, scope);
    List<SortKey> keys = new ArrayList<>();
    if (withinGroup && SqlNodes.ORDERED_SET_FUNCTIONS.contains(name)) {
      addOrderedValue(values, scope);
    } else {
      for (SqlNode node : order) {
        SortItem item = SortItem.of(node);
        Expr key = Expressions.bind(item.value(), scope);
        if (distinct && !values.contains(key)) {
          throw SqlState.INVALID_COLUMN_REFERENCE.error(
              "With DISTINCT, '%s' can be ordered only by its arguments.", name);
        }
        keys.add(item.on(input.column(Guard.protect(guard, SortKeys.of(key)))));
      }
    }
    String function = SortKeys.aggregate(name, values);
    Resolved resolved = Functions.resolve(function, Conversions.types(values));
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Expr value = scope.conversions().convert(values.get(i), resolved.argumentTypes().get(i));
      columns.add(input.column(Guard.protect(guard, value)));
    }
    return new AggregateCall(
        new Column(name, resolved.returnType()),
        resolved.name(),
        columns,
        distinct,
        filterColumn,
        keys);
  }

  private void addOrderedValue(List<Expr> values, ExpressionScope scope) {
    if (order.size() != 1) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'%s' takes one value in WITHIN GROUP (ORDER BY ...).", name);
    }
    SortItem item = SortItem.of(order.get(0));
    values.add(0, Expressions.bind(item.value(), scope));
    if (item.descending()) {
      values.add(Exprs.TRUE);
    }
  }
}

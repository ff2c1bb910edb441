package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.expression.SetReturningFunctions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Grouping;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.translate.scope.Windows;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.compiler.validate.query.ValidatedSelect;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** One {@code SELECT}: filter, group, filter groups, compute windows, filter again, then output. */
final class Select {
  private final SqlSelect written;
  private final ValidatedSelect select;
  private final @Nullable SqlOrderBy tail;
  private final FromItem from;
  private final Environment environment;

  Select(SqlSelect written, @Nullable SqlOrderBy tail, FromItem from, Environment environment) {
    this.written = written;
    this.tail = tail;
    this.from = from;
    this.environment = environment;
    List<SqlNode> orderBy = tail == null ? List.of() : tail.orderList;
    select = environment.validator().select(written, orderBy, environment.scopeOf(from.names()));
  }

  /** The items' values go into {@code targets}, if there are any. */
  TranslatedQuery bind(List<Target> targets) {
    RowLocks locks = new RowLocks(written, tail, from.names(), environment);
    Plan rows =
        locks.skipLocked(FilterClause.bind(select.where(), scope("WHERE")).applyTo(from.plan()));
    Grouping grouping = new Grouping(scope("an aggregate's arguments"));
    Map<Integer, Column> groupedItems = bindKeys(grouping);
    Windows windows = new Windows(scope("a window").with(grouping, null));

    // Any later clause may add aggregates and windows, so all are bound before any is built.
    ExpressionScope result = scope(SetReturningFunctions.SELECT_LIST).with(grouping, windows);
    SelectOutput output = new SelectOutput(select, written.isDistinct(), tail, result);
    for (int i = 0; i < select.items().size(); i++) {
      ValidatedSelect.Item item = select.items().get(i);
      Expr value =
          groupedItems.containsKey(i)
              ? groupedItems.get(i)
              : Expressions.bind(item.value(), result);
      if (i < targets.size()) {
        value = environment.conversions().inferParameter(value, targets.get(i).type());
      }
      output.add(item, result.finish(value));
    }
    output.bindOrder();
    FilterClause having = FilterClause.bind(select.having(), scope("HAVING").with(grouping, null));
    FilterClause qualify =
        FilterClause.bind(select.qualify(), scope("QUALIFY").with(grouping, windows));

    Plan grouped = qualify.applyTo(windows.applyTo(having.applyTo(grouping.applyTo(rows))));
    locks.refuseIf(grouped != rows, "grouping, aggregates or windows");
    return output.applyTo(grouped, locks);
  }

  /** Returns the keys that are items of the select list, by the items' positions. */
  private Map<Integer, Column> bindKeys(Grouping grouping) {
    if (select.groupBy().sets().size() > 1) {
      // Whether an item is a key, and so null in some sets, may depend on two values being equal.
      environment.conversions().inlineAll();
    }
    ExpressionScope scope = grouping.input().in("GROUP BY");
    Map<Integer, Integer> keysOfItems = new HashMap<>();
    List<Integer> keys = new ArrayList<>();
    for (SqlNode node : select.groupBy().keys()) {
      int item = select.positionOf(node);
      Integer known = keysOfItems.get(item);
      int key = known != null ? known : grouping.addKey(Expressions.bind(node, scope));
      keys.add(key);
      if (item >= 0) {
        keysOfItems.put(item, key);
      }
    }
    List<Set<Integer>> sets =
        select.groupBy().sets().stream()
            .map(set -> set.stream().map(keys::get).collect(Collectors.toSet()))
            .toList();
    if (sets.isEmpty() && select.having() != null) {
      sets = List.of(Set.of());
    }
    grouping.groupBy(select.groupBy().distinct() ? sets.stream().distinct().toList() : sets);
    Map<Integer, Column> columns = new HashMap<>();
    keysOfItems.forEach((item, key) -> columns.put(item, grouping.key(key)));
    return columns;
  }

  private ExpressionScope scope(String clause) {
    return ExpressionScope.of(environment, from.names(), clause);
  }
}

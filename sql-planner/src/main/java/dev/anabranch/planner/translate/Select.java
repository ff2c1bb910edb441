package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.translate.expression.SetFunctions;
import dev.anabranch.planner.translate.scope.Environment;
import dev.anabranch.planner.translate.scope.Grouping;
import dev.anabranch.planner.translate.scope.Query;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.translate.scope.Windows;
import dev.anabranch.planner.validate.Target;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** One {@code SELECT}: filter, group, filter groups, compute windows, filter again, then output. */
final class Select {
  private final SqlSelect select;
  private final @Nullable SqlOrderBy tail;
  private final List<Target> targets;
  private final FromItem from;
  private final Environment environment;

  Select(
      SqlSelect select,
      @Nullable SqlOrderBy tail,
      List<Target> targets,
      FromItem from,
      Environment environment) {
    this.select = select;
    this.tail = tail;
    this.targets = targets;
    this.from = from;
    this.environment = environment;
  }

  Query bind() {
    Plan rows = Filter.bind(select.getWhere(), scope("WHERE")).applyTo(from.plan());
    Grouping grouping = new Grouping(scope("an aggregate's arguments"));
    SelectList list = new SelectList(select.getSelectList(), scope(SetFunctions.SELECT_LIST));
    Map<Integer, Column> groupedItems = GroupBy.bind(select, list, grouping);
    Windows windows = new Windows(scope("a window").with(grouping, null), select.getWindowList());

    // Any later clause may add aggregates and windows, so all are bound before any is built.
    Scope result = scope(SetFunctions.SELECT_LIST).with(grouping, windows);
    Output output = new Output(select, tail, result);
    for (int i = 0; i < list.size(); i++) {
      Expr value = groupedItems.containsKey(i) ? groupedItems.get(i) : list.bind(i, result);
      if (i < targets.size()) {
        value = environment.conversions().suggest(value, targets.get(i).type());
      }
      output.add(list.describe(i, value, result), result.finish(value));
    }
    output.bindOrder();
    Filter having =
        Filter.bind(select.getHaving(), scope("HAVING").with(grouping, null).with(list));
    Filter qualify =
        Filter.bind(select.getQualify(), scope("QUALIFY").with(grouping, windows).with(list));

    return output.applyTo(qualify.applyTo(windows.applyTo(having.applyTo(grouping.applyTo(rows)))));
  }

  private Scope scope(String clause) {
    return Scope.of(environment, from.names(), clause);
  }
}

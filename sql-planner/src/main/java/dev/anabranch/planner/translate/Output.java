package dev.anabranch.planner.translate;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.planner.parse.query.DistinctOnSelect;
import dev.anabranch.planner.parse.query.FetchWithTies;
import dev.anabranch.planner.translate.expression.Expressions;
import dev.anabranch.planner.translate.expression.SortItem;
import dev.anabranch.planner.translate.scope.FromNames;
import dev.anabranch.planner.translate.scope.Guard;
import dev.anabranch.planner.translate.scope.NamedColumn;
import dev.anabranch.planner.translate.scope.Query;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.planner.validate.Literals;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** The end of a {@code SELECT}: its values, then {@code DISTINCT}, order and limit. */
final class Output {
  private final SqlSelect select;
  private final @Nullable SqlOrderBy tail;
  private final Scope scope;
  private final List<NamedColumn> selected = new ArrayList<>();

  /** The selected values, then those that only sorting needs. */
  private final List<Assignment> values = new ArrayList<>();

  private final Set<Column> taken = new HashSet<>();
  private final List<SortKey> order = new ArrayList<>();
  private final List<Column> distinctOn = new ArrayList<>();

  Output(SqlSelect select, @Nullable SqlOrderBy tail, Scope scope) {
    this.select = select;
    this.tail = tail;
    this.scope = scope;
  }

  void add(NamedColumn item, Expr value) {
    Column column = taken.add(item.column()) ? item.column() : item.column().fresh();
    selected.add(item.heldIn(column));
    values.add(new Assignment(column, value));
  }

  /** Call this after the last {@link #add}. */
  void bindOrder() {
    if (select instanceof DistinctOnSelect on) {
      on.keys().stream().map(key -> key(key, "DISTINCT ON")).distinct().forEach(distinctOn::add);
    }
    Set<Column> unsorted = new HashSet<>(distinctOn);
    for (SqlNode node : tail == null ? SqlNodeList.EMPTY : tail.orderList) {
      SortItem item = SortItem.of(node);
      Column key = key(item.value(), "ORDER BY");
      if (!unsorted.remove(key) && !unsorted.isEmpty() && !distinctOn.contains(key)) {
        throw SqlState.INVALID_COLUMN_REFERENCE.error(
            "ORDER BY must start with the expressions of DISTINCT ON.");
      }
      if (order.stream().noneMatch(earlier -> earlier.column() == key)) {
        order.add(item.on(key));
      }
    }
  }

  /** A bare name is first looked for in the select list; inside an expression, last. */
  private Column key(SqlNode node, String clause) {
    int position = SelectList.ordinal(node, selected.size(), clause);
    if (node instanceof SqlIdentifier name && name.isSimple()) {
      position = positionOf(name.getSimple());
    }
    if (position >= 0) {
      return values.get(position).column();
    }
    Expr value = scope.finish(Expressions.bind(node, scope.in(clause).with(this::selectedValue)));
    for (Assignment known : values) {
      if (known.value().equals(value)) {
        return known.column();
      }
    }
    if (select.isDistinct()) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "With SELECT DISTINCT, ORDER BY can use only what is selected.");
    }
    Column column = new Column(Labels.of(node), value.type());
    values.add(new Assignment(column, value));
    return column;
  }

  private @Nullable Expr selectedValue(String name, Scope where) {
    int position = positionOf(name);
    if (position < 0) {
      return null;
    }
    Assignment item = values.get(position);
    values.set(position, new Assignment(item.column(), where.repeatable(item.value())));
    return values.get(position).value();
  }

  private int positionOf(String name) {
    int found = -1;
    for (int i = selected.size() - 1; i >= 0; i--) {
      if (selected.get(i).isCalled(name)) {
        if (found >= 0 && !values.get(found).value().equals(values.get(i).value())) {
          throw SelectList.ambiguous(name);
        }
        found = i;
      }
    }
    return found;
  }

  Query applyTo(Plan rows) {
    List<Column> columns = selected.stream().map(NamedColumn::column).toList();
    Plan plan = new Plan.Project(scope.prepare(rows), values);
    if (select.isDistinct()) {
      plan = new Plan.Aggregate(plan, columns, List.of());
    } else if (!distinctOn.isEmpty()) {
      List<SortKey> within =
          order.stream().filter(key -> !distinctOn.contains(key.column())).toList();
      plan = firstRows(plan, "row_number", distinctOn, within, Literals.bigint(1));
    }
    return new Query(
        Plan.Project.keep(tail == null ? plan : sortAndLimit(plan, tail), columns), selected);
  }

  private Plan sortAndLimit(Plan rows, SqlOrderBy clauses) {
    Expr none = Literals.bigint(0);
    Expr offset = clauses.offset == null ? none : count(clauses.offset, "OFFSET");
    if (!(offset instanceof Literal literal && literal.value() != null)) {
      offset = new Expr.Coalesce(List.of(offset, none), DataType.BIGINT);
    }
    Expr count =
        clauses.fetch == null ? Exprs.nullOf(DataType.BIGINT) : count(clauses.fetch, "LIMIT");
    Plan plan = rows;
    if (clauses instanceof FetchWithTies) {
      if (order.isEmpty()) {
        throw SqlState.SYNTAX_ERROR.error("WITH TIES needs an ORDER BY.");
      }
      Expr lastRank =
          Guard.only(Functions.call(">", count, none), Functions.call("+", offset, count));
      plan = firstRows(plan, "rank", List.of(), order, lastRank);
      count = Exprs.nullOf(DataType.BIGINT);
    }
    plan = order.isEmpty() ? plan : new Plan.Sort(plan, order);
    return clauses.offset == null && clauses.fetch == null
        ? plan
        : new Plan.Limit(plan, offset, count);
  }

  private Expr count(SqlNode node, String clause) {
    Expr value =
        Expressions.bind(
            node, Scope.withoutSubqueries(scope.environment(), FromNames.NONE, clause));
    if (!Coercions.canAssign(value.type(), DataType.BIGINT)) {
      throw SqlState.TYPE_MISMATCH.error("%s needs a number, not %s.", clause, value.type());
    }
    return scope.conversions().convert(value, DataType.BIGINT);
  }

  private static Plan firstRows(
      Plan rows, String ranking, List<Column> partition, List<SortKey> order, Expr last) {
    Column rank = new Column(ranking, DataType.BIGINT);
    return new Plan.Filter(ranked(rows, rank, partition, order), Exprs.test("<=", rank, last));
  }

  /** Adds the column {@code rank}, computed by the window function of its name. */
  static Plan ranked(Plan rows, Column rank, List<Column> partition, List<SortKey> order) {
    WindowCall call =
        new WindowCall(AggregateCall.of(rank, rank.name()), WindowCall.Frame.DEFAULT, false);
    return new Plan.Window(rows, partition, order, List.of(call));
  }
}

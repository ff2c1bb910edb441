package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.query.FetchWithTies;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.expression.SortKeys;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.query.ColumnLabels;
import dev.anabranch.compiler.validate.query.ColumnReference;
import dev.anabranch.compiler.validate.query.SortItem;
import dev.anabranch.compiler.validate.query.ValidatedSelect;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.operator.DeclaredOrder;
import dev.anabranch.engine.function.operator.Operators;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/** The end of a {@code SELECT}: its values, then {@code DISTINCT}, order and limit. */
final class SelectOutput {
  private final ValidatedSelect select;
  private final boolean distinct;
  private final @Nullable SqlOrderBy tail;
  private final ExpressionScope scope;
  private final List<NamedColumn> selected = new ArrayList<>();

  /** The selected values, then those that only sorting needs. */
  private final List<Assignment> values = new ArrayList<>();

  private final Set<Column> taken = new HashSet<>();
  private final List<SortKey> order = new ArrayList<>();
  private final List<Column> distinctOn = new ArrayList<>();

  SelectOutput(
      ValidatedSelect select, boolean distinct, @Nullable SqlOrderBy tail, ExpressionScope scope) {
    this.select = select;
    this.distinct = distinct;
    this.tail = tail;
    this.scope = scope;
  }

  void add(ValidatedSelect.Item item, Expr value) {
    NamedColumn source =
        item.value() instanceof ColumnReference reference && reference.column().column() == value
            ? reference.column()
            : null;
    if (source != null) {
      Column column = taken.add(source.column()) ? source.column() : source.column().fresh();
      selected.add(
          new NamedColumn(item.label(), column, source.nullable(), source.origin(), false));
    } else {
      boolean nullable =
          !(value instanceof Literal literal && literal.value() != null)
              && !scope.conversions().isGeneric(value);
      selected.add(
          new NamedColumn(
              item.label(), new Column(item.label(), value.type()), nullable, null, false));
    }
    values.add(new Assignment(selected.get(values.size()).column(), value));
  }

  /** Call this after the last {@link #add}. */
  void bindOrder() {
    select.distinctOn().stream()
        .map(key -> key(key, "DISTINCT ON"))
        .distinct()
        .forEach(distinctOn::add);
    Set<Column> unsorted = new HashSet<>(distinctOn);
    for (SortItem item : select.order()) {
      Column key = key(item.value(), "ORDER BY");
      if (!unsorted.remove(key) && !unsorted.isEmpty() && !distinctOn.contains(key)) {
        throw SqlState.INVALID_COLUMN_REFERENCE.error(
            "ORDER BY must start with the expressions of DISTINCT ON.");
      }
      if (order.stream().noneMatch(earlier -> earlier.column() == key)) {
        order.add(item.on(sortable(key)));
      }
    }
  }

  private Column sortable(Column key) {
    if (!DeclaredOrder.appliesTo(key.type())) {
      return key;
    }
    Expr rank =
        SortKeys.of(
            values.stream().filter(known -> known.column() == key).findAny().orElseThrow().value());
    Column column = new Column(key.name(), rank.type());
    values.add(new Assignment(column, rank));
    return column;
  }

  private Column key(SqlNode node, String clause) {
    int position = select.positionOf(node);
    Expr value =
        position >= 0
            ? values.get(position).value()
            : scope.finish(Expressions.bind(node, scope.in(clause)));
    if (position >= 0 && !Functions.isDeterministic(value)) {
      return values.get(position).column();
    }
    for (Assignment known : values) {
      if (known.value().equals(value)) {
        return known.column();
      }
    }
    if (distinct) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "With SELECT DISTINCT, ORDER BY can use only what is selected.");
    }
    Column column = new Column(ColumnLabels.of(node), value.type());
    values.add(new Assignment(column, value));
    return column;
  }

  TranslatedQuery applyTo(Plan rows, RowLocks locks) {
    locks.refuseIf(distinct || !distinctOn.isEmpty(), "DISTINCT");
    locks.keys().stream().filter(taken::add).forEach(key -> values.add(Assignment.keep(key)));
    List<Column> columns = selected.stream().map(NamedColumn::column).toList();
    Plan plan = new Plan.Project(scope.prepare(rows), values);
    if (distinct) {
      plan = new Plan.Aggregate(plan, plan.columns(), List.of());
    } else if (!distinctOn.isEmpty()) {
      List<SortKey> within =
          order.stream().filter(key -> !distinctOn.contains(key.column())).toList();
      plan = firstRows(plan, "row_number", distinctOn, within, Literals.bigint(1));
    }
    return new TranslatedQuery(
        Plan.Project.keep(tail == null ? plan : locks.claim(sortAndLimit(plan, tail)), columns),
        selected);
  }

  private Plan sortAndLimit(Plan rows, SqlOrderBy clauses) {
    Expr none = Literals.bigint(0);
    ExpressionScope place = ExpressionScope.of(scope.environment(), FromNames.NONE, "LIMIT");
    Expr offset = clauses.offset == null ? none : count(clauses.offset, place.in("OFFSET"));
    if (!(offset instanceof Literal literal && literal.value() != null)) {
      offset = new Expr.Coalesce(List.of(offset, none), DataType.BIGINT);
    }
    Expr count =
        clauses.fetch == null ? Exprs.nullOf(DataType.BIGINT) : count(clauses.fetch, place);
    if (!place.requireSteps().isEmpty() && !(clauses instanceof FetchWithTies)) {
      return limitByRank(
          place.requireSteps().applyTo(rows),
          Functions.call(Operators.OFFSET, offset),
          Functions.call(Operators.LIMIT, count));
    } else if (!place.requireSteps().isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error("A subquery beside WITH TIES is not supported.");
    }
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

  /** The bounds are columns of the rows, as the values of subqueries are. */
  private Plan limitByRank(Plan rows, Expr offset, Expr count) {
    Column rank = new Column("row_number", DataType.BIGINT);
    Expr within =
        Exprs.or(
            List.of(
                Exprs.test("is null", count),
                Exprs.test("<=", Functions.call("-", rank, offset), count)));
    Plan kept =
        new Plan.Filter(
            ranked(rows, rank, List.of(), order),
            Exprs.and(List.of(Exprs.test(">", rank, offset), within)));
    return new Plan.Sort(kept, List.of(new SortKey(rank, false, false)));
  }

  private Expr count(SqlNode node, ExpressionScope place) {
    String clause = place.clause();
    Expr value = Expressions.bind(place.validate(node), place);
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

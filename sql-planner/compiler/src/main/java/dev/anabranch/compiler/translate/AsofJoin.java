package dev.anabranch.compiler.translate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Correlation;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlJoin;

/**
 * {@code ASOF JOIN}: one sort of both sides together, in which each left row takes the values of
 * the last right row before it. For {@code l.t >= r.t}, within one key:
 *
 * <pre>
 * t      1    5    10   10   12
 * side   r    l    r    l    l      a right row goes first on a tie
 * price  100       110
 * taken       100       110  110    last_value(price) IGNORE NULLS
 * </pre>
 */
final class AsofJoin {
  private static final Map<String, String> MIRRORED =
      Map.of(
          "=",
          "=",
          "is not distinct from",
          "is not distinct from",
          "<",
          ">",
          "<=",
          ">=",
          ">",
          "<",
          ">=",
          "<=");

  private final Plan left;
  private final Plan right;

  /** The union's columns, and what each side gives for them. */
  private final List<Column> columns = new ArrayList<>();

  private final List<Assignment> fromLeft = new ArrayList<>();
  private final List<Assignment> fromRight = new ArrayList<>();

  /** For each column of either side, the result's. */
  private final Map<Column, Column> results = new HashMap<>();

  private record Comparison(Expr left, String operator, Expr right) {
    boolean isInequality() {
      return operator.startsWith("<") || operator.startsWith(">");
    }
  }

  private AsofJoin(Plan left, Plan right) {
    this.left = left;
    this.right = right;
  }

  static FromItem bind(SqlJoin join, Environment environment, Environment lateral) {
    FromItem left = FromItems.bind(join.getLeft(), environment, lateral);
    Correlation correlation = new Correlation(ExpressionScope.of(lateral, left.names(), "FROM"));
    FromItem right = FromItems.bind(join.getRight(), environment, correlation.inside());
    if (correlation.method() == JoinMethod.LATERAL) {
      throw SqlState.NOT_SUPPORTED.error(
          "An ASOF JOIN whose right side reads its left is not supported.");
    }
    AsofJoin asof = new AsofJoin(left.plan(), right.plan());
    boolean padded = join.getJoinType() == JoinType.LEFT_ASOF;
    Plan joined =
        asof.plan(asof.comparisons(join, left.names(), right.names(), environment), padded);

    FromNames leftNames = asof.inResult(left.names());
    FromNames rightNames = asof.inResult(padded ? right.names().orNull() : right.names());
    FromNames names = leftNames.and(rightNames);
    return join.getConditionType() == JoinConditionType.USING
        ? new UsingColumns(join, leftNames, rightNames).merge(joined, names)
        : new FromItem(joined, names);
  }

  private List<Comparison> comparisons(
      SqlJoin join, FromNames leftNames, FromNames rightNames, Environment environment) {
    ExpressionScope scope =
        ExpressionScope.withoutSubqueries(environment, leftNames.and(rightNames), "ASOF JOIN");
    boolean using = join.getConditionType() == JoinConditionType.USING;
    List<Comparison> all =
        split(
            using
                ? new UsingColumns(join, leftNames, rightNames).condition()
                : Expressions.condition(
                    scope.validate(requireNonNull(join.getCondition())), scope));
    if (join instanceof SqlAsofJoin matched) {
      all.addAll(split(Expressions.condition(scope.validate(matched.getMatchCondition()), scope)));
    } else if (using) {
      Comparison last = all.remove(all.size() - 1);
      all.add(new Comparison(last.left(), ">=", last.right()));
    }
    if (all.stream().filter(Comparison::isInequality).count() != 1) {
      throw malformed();
    }
    return all;
  }

  private List<Comparison> split(Expr condition) {
    List<Comparison> comparisons = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      if (!(conjunct instanceof Expr.Call call) || !MIRRORED.containsKey(call.function())) {
        throw malformed();
      }
      DataType type =
          Conversions.common(
              call.arguments().get(0).type(), call.arguments().get(1).type(), "ASOF JOIN");
      Expr first = Exprs.cast(call.arguments().get(0), type);
      Expr second = Exprs.cast(call.arguments().get(1), type);
      if (readsOnly(first, left, right) && readsOnly(second, right, left)) {
        comparisons.add(new Comparison(first, call.function(), second));
      } else if (readsOnly(second, left, right) && readsOnly(first, right, left)) {
        comparisons.add(
            new Comparison(second, requireNonNull(MIRRORED.get(call.function())), first));
      } else {
        throw malformed();
      }
    }
    return comparisons;
  }

  private static boolean readsOnly(Expr value, Plan side, Plan other) {
    Set<Column> read = Exprs.columns(value);
    return !Collections.disjoint(read, side.columns())
        && Collections.disjoint(read, other.columns());
  }

  private static AnabranchException malformed() {
    return SqlState.NOT_SUPPORTED.error(
        "ASOF JOIN supports one inequality and any equalities between its sides, as in a.k = b.k AND a.t >= b.t. Put other conditions in WHERE or in a subquery.");
  }

  private Plan plan(List<Comparison> comparisons, boolean padded) {
    List<Column> keys = new ArrayList<>();
    List<SortKey> order = new ArrayList<>();
    List<Expr> canMatch = new ArrayList<>();
    Column isLeft = unite("is_left", Exprs.TRUE, Exprs.FALSE);
    for (Comparison each : comparisons) {
      Column value = unite(each.isInequality() ? "time" : "key", each.left(), each.right());
      if (each.isInequality()) {
        // A left row with no time comes first, and so follows no right row.
        order.add(new SortKey(value, each.operator().startsWith("<"), true));
        order.add(new SortKey(isLeft, !each.operator().endsWith("="), false));
      } else {
        keys.add(value);
      }
      if (!each.operator().equals("is not distinct from")) {
        canMatch.add(Exprs.test("is not null", each.right()));
      }
    }

    List<Assignment> shown = new ArrayList<>();
    List<WindowCall> calls = new ArrayList<>();
    for (Column column : left.columns()) {
      Column held = unite(column.name(), column, Exprs.nullOf(column.type()));
      results.put(column, held);
      shown.add(Assignment.keep(held));
    }
    for (Column column : right.columns()) {
      // In a struct, a null value is not passed over. One for each column lets unused ones be
      // pruned.
      Column taken = lastOfRight(column.name(), Functions.call("row", column), calls);
      Column result = column.fresh();
      results.put(column, result);
      shown.add(new Assignment(result, new Expr.GetField(taken, 0)));
    }
    // Made even if it is not read, since it tells FilterPushdown that every right row stays.
    Column found = lastOfRight("found", Exprs.TRUE, calls);
    Expr kept = padded ? isLeft : Exprs.and(isLeft, Exprs.test("is not null", found));

    Plan both =
        new Plan.UnionAll(
            List.of(
                new Plan.Project(left, fromLeft),
                new Plan.Project(new Plan.Filter(right, Exprs.and(canMatch)), fromRight)),
            columns);
    return new Plan.Project(
        new Plan.Filter(new Plan.Window(both, keys, order, calls), kept), shown);
  }

  private Column unite(String name, Expr ofLeft, Expr ofRight) {
    Column column = new Column(name, ofLeft.type());
    columns.add(column);
    fromLeft.add(new Assignment(column.fresh(), ofLeft));
    fromRight.add(new Assignment(column.fresh(), ofRight));
    return column;
  }

  private Column lastOfRight(String name, Expr value, List<WindowCall> calls) {
    Column held = unite(name, Exprs.nullOf(value.type()), value);
    Column taken = held.fresh();
    calls.add(
        new WindowCall(
            AggregateCall.of(taken, "last_value", held), WindowCall.Frame.ROWS_SO_FAR, true));
    return taken;
  }

  private FromNames inResult(FromNames names) {
    return new FromNames(
        inResult(names.columns()),
        names.tables().stream()
            .map(
                table ->
                    new FromNames.Table(
                        table.path(),
                        inResult(table.columns()),
                        table.primaryKey().stream().map(this::resultOf).toList()))
            .toList());
  }

  private List<NamedColumn> inResult(List<NamedColumn> named) {
    return named.stream().map(each -> each.heldIn(resultOf(each.column()))).toList();
  }

  private Column resultOf(Column column) {
    return requireNonNull(results.get(column));
  }
}

package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.Correlation;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Turns a subquery into a join below its expression, which then reads the join's columns. */
final class Subqueries {
  private Subqueries() {}

  static Expr scalar(SqlNode subquery, ExpressionScope scope) {
    List<Expr> row = row(subquery, scope);
    requireOneColumn(row.size());
    return row.get(0);
  }

  private static void requireOneColumn(int columns) {
    if (columns != 1) {
      throw SqlState.SYNTAX_ERROR.error(
          "A subquery used as a value must return one column, not %d.", columns);
    }
  }

  /** The values of the subquery's one row, or nulls. */
  static List<Expr> row(SqlNode subquery, ExpressionScope scope) {
    Correlation correlation = boundary(scope);
    return single(correlation.inside().translate(subquery).plan(), correlation);
  }

  private static Correlation boundary(ExpressionScope scope) {
    scope.requireSteps();
    return new Correlation(scope);
  }

  private static List<Expr> single(Plan rows, Correlation correlation) {
    ExpressionScope scope = correlation.outside();
    Expr guard = scope.guard().condition();
    if (guard.equals(Exprs.TRUE)) {
      join(JoinKind.SINGLE, rows, guard, null, correlation);
      return List.copyOf(rows.columns());
    }
    Plan right = rows;
    List<Expr> values = List.copyOf(rows.columns());
    if (rows instanceof Plan.Project select
        && select.assignments().stream().anyMatch(each -> Functions.canFail(each.value()))) {
      // The select list moves into the CASE branch, so only rows that take the branch compute it.
      Column found = new Column("found", DataType.BOOLEAN);
      right = Plan.Project.extend(select.input(), List.of(new Assignment(found, Exprs.TRUE)));
      values = select.assignments().stream().map(each -> Guard.only(found, each.value())).toList();
    }
    join(JoinKind.SINGLE, right, scope.column(guard), null, correlation);
    return values;
  }

  static Expr exists(SqlNode subquery, ExpressionScope scope) {
    if (!subquery.isA(SqlKind.QUERY)) {
      throw SqlState.SYNTAX_ERROR.error("EXISTS needs a subquery.");
    }
    Correlation correlation = boundary(scope);
    return mark("exists", correlation.inside().translate(subquery).plan(), Exprs.TRUE, correlation);
  }

  /** Whether the comparison holds for some row of the subquery. */
  static Expr some(String operator, List<Expr> left, SqlNode subquery, ExpressionScope scope) {
    Correlation correlation = boundary(scope);
    return some(operator, left, correlation.inside().translate(subquery).plan(), correlation);
  }

  private static Expr some(String operator, List<Expr> left, Plan rows, Correlation correlation) {
    ExpressionScope scope = correlation.outside();
    Expr guard = scope.guard().condition();
    List<Expr> safe = left.stream().map(value -> Guard.protect(guard, value)).toList();
    Expr test = Comparisons.compare(operator, safe, List.copyOf(rows.columns()), scope);
    return mark("any", rows, scope.finish(test), correlation);
  }

  /** Whether the comparison holds for some element of an array; null for a null array. */
  static Expr someElement(String operator, List<Expr> left, Expr array, ExpressionScope scope) {
    Correlation correlation = boundary(scope);
    Column held = scope.column(Guard.protect(scope.guard().condition(), array));
    Column copy = held.fresh();
    Column element = new Column("element", array.type().child(0));
    Plan row =
        new Plan.Project(
            TranslatedQuery.oneRow(),
            List.of(new Assignment(copy, correlation.outerReference(held))));
    Plan elements =
        Plan.Project.keep(
            new Plan.Unnest(row, List.of(copy), List.of(element), null), List.of(element));
    return Guard.only(Exprs.test("is not null", held), some(operator, left, elements, correlation));
  }

  /** {@code ARRAY(subquery)}, in the subquery's order. */
  static Expr array(SqlNode subquery, ExpressionScope scope) {
    Correlation correlation = boundary(scope);
    Plan rows = correlation.inside().translate(subquery).plan();
    requireOneColumn(rows.columns().size());
    Column element = rows.columns().get(0);
    Plan withKeys =
        rows instanceof Plan.Project select && select.assignments().get(0).value() == element
            ? select.input()
            : rows;
    Plan sorted = withKeys instanceof Plan.Limit limit ? limit.input() : withKeys;
    List<SortKey> order = sorted instanceof Plan.Sort sort ? sort.keys() : List.of();
    Column array = new Column("array", DataType.list(element.type()));
    AggregateCall collect =
        new AggregateCall(array, "array_agg", List.of(element), false, null, order);
    single(new Plan.Aggregate(withKeys, List.of(), List.of(collect)), correlation);
    return new Expr.Coalesce(List.of(array, new Literal(List.of(), array.type())), array.type());
  }

  private static Expr mark(String name, Plan rows, Expr test, Correlation correlation) {
    Plan.Mark mark = new Plan.Mark(new Column(name, DataType.BOOLEAN), test);
    join(JoinKind.MARK, rows, Exprs.TRUE, mark, correlation);
    return mark.column();
  }

  private static void join(
      JoinKind kind, Plan right, Expr filter, Plan.@Nullable Mark mark, Correlation correlation) {
    Set<Column> reads = new HashSet<>(correlation.columns());
    Exprs.addColumns(mark == null ? filter : mark.test(), reads);
    JoinMethod method = correlation.method();
    correlation
        .outside()
        .requireSteps()
        .add(reads, left -> new Plan.Join(kind, left, right, List.of(), filter, mark, method));
  }
}

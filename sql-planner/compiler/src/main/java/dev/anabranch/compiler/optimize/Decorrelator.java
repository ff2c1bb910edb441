package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Subquery decorrelation: turns lateral joins into plain ones, outermost first. What it cannot turn
 * runs row by row.
 *
 * <pre>
 * SELECT (SELECT count(*) FROM book WHERE book.shelf = shelf.id) FROM shelf
 *
 * Lateral(shelf, Aggregate(count, Filter(book.shelf = shelf.id, book)))
 * </pre>
 *
 * <ol>
 *   <li>{@link CorrelationLifter} takes the correlated predicate out of the filter, which leaves
 *       all of {@code book}.
 *   <li>The predicate passes the aggregate by making {@code book.shelf} a key: now there is a count
 *       for each shelf that has a book.
 *   <li>Nothing below reads {@code shelf} any more, so the predicate becomes a join's condition. It
 *       is a left join, as an empty shelf has no group.
 *   <li>That shelf's count would be null, and must be 0 (the "count bug"). So each aggregate falls
 *       back on its result for no rows.
 * </ol>
 *
 * <pre>
 * Project(coalesce(count, 0),
 *   LeftJoin(shelf, Aggregate(count by book.shelf, book), book.shelf = shelf.id))
 * </pre>
 */
final class Decorrelator {
  private final FilterPushdown pushdown;

  /** Counts down, away from the ids of a query's own shared plans. */
  private int nextShareId = -1;

  Decorrelator(FilterPushdown pushdown) {
    this.pushdown = pushdown;
  }

  Plan apply(Plan plan) {
    if (!Plans.isLateral(plan)) {
      return Plans.mapInputs(plan, this::apply);
    }
    Plan.Join join = (Plan.Join) plan;
    OuterValues outer = new OuterValues(nextShareId--, join);
    CorrelationLifter lifter = new CorrelationLifter(outer);
    if (Plans.contains(join.right(), Plans::hasVolatile) || !lifter.canLift(join.right())) {
      return Plans.mapInputs(join, this::apply);
    }
    Plan result = Plan.Project.keep(outer.enclose(decorrelate(join, lifter)), join.columns());
    // Subqueries nested in this one are next, and want their own left sides filtered first.
    return apply(
        Plans.contains(join.right(), Plan.Join.class::isInstance)
            ? pushdown.apply(result)
            : result);
  }

  private static Plan decorrelate(Plan.Join join, CorrelationLifter lifter) {
    List<Plan.Unary> steps = new ArrayList<>();
    Plan base = join.right();
    while (base instanceof Plan.Project
        || base instanceof Plan.Filter
        || (base instanceof Plan.Unnest && join.kind() == JoinKind.INNER)) {
      steps.add(0, (Plan.Unary) base);
      base = ((Plan.Unary) base).input();
    }
    if (base instanceof Plan.Aggregate total && total.keys().isEmpty()) {
      return overOneRow(join, lifter.joinTotals(join.left(), total, Map.of()), steps);
    } else if (base instanceof Plan.Scan row && Plans.hasExactlyOneRow(row)) {
      return overOneRow(join, beside(join.left(), row), steps);
    }
    return overManyRows(join, lifter.lift(join.right()));
  }

  private static Lifted beside(Plan left, Plan.Scan row) {
    Map<Column, Expr> values = new HashMap<>();
    Batch batch = ((BatchSource) row.source()).batches().get(0);
    for (int i = 0; i < row.columns().size(); i++) {
      Column column = row.columns().get(i);
      values.put(
          column,
          new Expr.Literal(Values.get(batch.column(row.fields().get(i)), 0), column.type()));
    }
    return new Lifted(left, List.of(), values, List.of());
  }

  /**
   * Each of {@code rows} is a left row beside its one right row, before the right's {@code steps}.
   */
  private static Plan overOneRow(Plan.Join join, Lifted rows, List<Plan.Unary> steps) {
    Map<Column, Expr> computed = new HashMap<>(rows.computed());
    List<Expr> conditions = new ArrayList<>();
    Plan result = rows.plan();
    for (Plan.Unary step : steps) {
      if (step instanceof Plan.Filter filter) {
        conditions.add(Exprs.substitute(filter.condition(), computed));
      } else if (step instanceof Plan.Project project) {
        Map<Column, Expr> before = Map.copyOf(computed);
        Plans.computed(project)
            .forEach((column, value) -> computed.put(column, Exprs.substitute(value, before)));
      } else {
        List<Column> columns = Plans.concat(join.left().columns(), step.input().columns());
        result = step.withInput(Plans.project(Plans.filter(result, conditions), columns, computed));
        computed.clear();
        conditions.clear();
      }
    }
    conditions.add(Exprs.substitute(join.filter(), computed));
    Expr matches = Exprs.and(conditions);
    Plan.Mark mark = join.mark();
    if (mark != null) {
      Expr value = when(matches, Exprs.substitute(mark.test(), computed), Exprs.FALSE);
      return Plan.Project.extend(result, List.of(new Assignment(mark.column(), value)));
    } else if (join.kind() == JoinKind.ANTI) {
      return new Plan.Filter(result, when(matches, Exprs.FALSE, Exprs.TRUE));
    } else if (join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI) {
      return Plans.project(Plans.filter(result, conditions), join.columns(), computed);
    }
    computed.replaceAll((column, value) -> when(matches, value, Exprs.nullOf(value.type())));
    return Plans.project(result, join.columns(), computed);
  }

  private static Plan overManyRows(Plan.Join join, Lifted right) {
    Plan rows = right.plan();
    Map<Column, Expr> computed = new HashMap<>(right.computed());
    if (join.kind() == JoinKind.LEFT || join.kind() == JoinKind.SINGLE) {
      Set<Column> padded = Set.copyOf(rows.columns());
      Column matched = new Column("matched", DataType.BOOLEAN);
      rows = Plan.Project.extend(rows, List.of(new Assignment(matched, Exprs.TRUE)));
      computed.replaceAll(
          (column, value) ->
              Logic.isNullWith(value, padded) && Logic.isSafe(value)
                  ? value
                  : when(matched, value, Exprs.nullOf(value.type())));
    }
    Plan.Mark mark = join.mark();
    Plan joined =
        new Plan.Join(
            join.kind(),
            join.left(),
            rows,
            List.of(),
            Exprs.and(Exprs.and(right.conditions()), right.resolve(join.filter())),
            mark == null ? null : new Plan.Mark(mark.column(), right.resolve(mark.test())),
            JoinMethod.BUILD_RIGHT);
    return Plans.project(joined, join.columns(), computed);
  }

  private static Expr when(Expr condition, Expr result, Expr otherwise) {
    return condition.equals(Exprs.TRUE)
        ? result
        : new Expr.Case(List.of(condition, result, otherwise), result.type());
  }
}

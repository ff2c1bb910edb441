package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Late materialization for a top-N over a wide table: finds the rows' places from the few columns
 * that choose them, and then reads the other columns at just those places.
 *
 * <pre>
 * Limit(10, Sort(time, Scan [time, url, title]))
 *   =&gt;  Limit(10, Sort(time, SemiJoin(_file, _pos,
 *          Scan [time, url, title, _file, _pos],
 *          Limit(10, Sort(time, Scan [time, _file, _pos])))))
 * </pre>
 */
final class LateMaterializer {
  private static final long MOST_ROWS = 128;
  private static final double FEWEST_TABLE_ROWS = 200_000;
  private static final double FEWEST_SORTED_ROWS = 2_000;

  /**
   * Text counts as this many numbers. A second scan pays only if it saves reading more than that.
   */
  private static final int TEXT_WEIGHT = 4;

  private final Simplifier simplifier;

  LateMaterializer(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  /** The plan's columns must be pruned. */
  Plan apply(Plan plan) {
    Plan result = Plans.mapInputs(plan, this::apply);
    if (!(result instanceof Plan.Limit limit && below(limit.input()) instanceof Plan.Sort sort)
        || !(simplifier.peek(limit.offset()) instanceof Expr.Literal offset
            && offset.value() instanceof Long skipped)
        || !(simplifier.peek(limit.count()) instanceof Expr.Literal count
            && count.value() instanceof Long taken)
        || skipped > MOST_ROWS
        || taken > MOST_ROWS - skipped) {
      return result;
    }
    Plan rows = below(sort.input());
    Plan source = rows instanceof Plan.Filter filter ? filter.input() : rows;
    if (!(source instanceof Plan.Scan scan)
        || !scan.source().locatesRows()
        || Plans.contains(sort, Plans::hasVolatile)) {
      return result;
    }
    Map<Column, Expr> computed =
        sort.input() instanceof Plan.Project project ? Plans.computed(project) : Map.of();
    List<Expr> keys =
        sort.keys().stream().map(key -> computed.getOrDefault(key.column(), key.column())).toList();
    Set<Column> early = new LinkedHashSet<>();
    Plans.concat(keys, Plans.expressions(rows)).forEach(value -> Exprs.addColumns(value, early));
    if (!isWorthIt(scan, rows, early)) {
      return result;
    }
    Plan found = rowsAt(firstPlaces(limit, sort, keys, rows, scan), rows, scan);
    Plan sorted = sort.withInput(over(sort.input(), found));
    return limit.withInput(over(limit.input(), sorted));
  }

  private static Plan below(Plan plan) {
    return plan instanceof Plan.Project project ? project.input() : plan;
  }

  /** The replacement, under the plan's projection if it is one. */
  private static Plan over(Plan plan, Plan replacement) {
    return plan instanceof Plan.Project project
        ? project.withInput(replacement)
        : Plan.Project.keep(replacement, plan.columns());
  }

  private boolean isWorthIt(Plan.Scan scan, Plan rows, Set<Column> early) {
    int saved =
        scan.columns().stream()
            .filter(column -> !early.contains(column))
            .mapToInt(
                column ->
                    column.type().layout() == TypeKind.Layout.LONG
                            || column.type().kind().isFloatingPoint()
                        ? 1
                        : TEXT_WEIGHT)
            .sum();
    return saved > TEXT_WEIGHT
        && scan.fields().stream().allMatch(field -> field < scan.source().fields().size() - 2)
        && scan.source().estimatedRows() >= FEWEST_TABLE_ROWS
        && new Estimator(simplifier).of(rows).rows() >= FEWEST_SORTED_ROWS;
  }

  /** The scan, with these as its columns, and then each row's file and position. */
  private static Plan.Scan located(Plan.Scan scan, List<Column> columns) {
    List<Field> fields = scan.source().fields();
    List<Integer> place = List.of(fields.size() - 2, fields.size() - 1);
    return new Plan.Scan(
        scan.source(),
        Plans.concat(scan.fields(), place),
        Plans.concat(
            columns,
            place.stream()
                .map(field -> new Column(fields.get(field).name(), fields.get(field).type()))
                .toList()));
  }

  private static List<Column> placeOf(Plan.Scan located) {
    return located.columns().subList(located.columns().size() - 2, located.columns().size());
  }

  private Plan firstPlaces(
      Plan.Limit limit, Plan.Sort sort, List<Expr> keys, Plan rows, Plan.Scan scan) {
    Map<Column, Column> copies = new LinkedHashMap<>();
    scan.columns().forEach(column -> copies.put(column, column.fresh()));
    Plan.Scan narrow = located(scan, List.copyOf(copies.values()));
    List<Assignment> values =
        new ArrayList<>(placeOf(narrow).stream().map(Assignment::keep).toList());
    List<Plan.SortKey> order = new ArrayList<>();
    for (Plan.SortKey key : sort.keys()) {
      Column column = key.column().fresh();
      values.add(new Assignment(column, Exprs.substitute(keys.get(order.size()), copies)));
      order.add(new Plan.SortKey(column, key.descending(), key.nullsFirst()));
    }
    Plan chosen =
        rows instanceof Plan.Filter filter
            ? new Plan.Filter(narrow, Exprs.substitute(filter.condition(), copies))
            : narrow;
    Plan first =
        LimitPushdown.through(
            limit, new Plan.Sort(new Plan.Project(chosen, values), order), simplifier);
    return Plan.Project.keep(first, placeOf(narrow));
  }

  /** The filter is kept, since it prunes manifests. */
  private static Plan rowsAt(Plan places, Plan rows, Plan.Scan scan) {
    Plan.Scan wide = located(scan, scan.columns());
    List<Plan.JoinKey> keys =
        IntStream.range(0, 2)
            .mapToObj(i -> new Plan.JoinKey(placeOf(wide).get(i), places.columns().get(i), false))
            .toList();
    return new Plan.Join(
        Plan.JoinKind.SEMI,
        rows instanceof Plan.Filter filter ? filter.withInput(wide) : wide,
        places,
        keys,
        Exprs.TRUE,
        null,
        Plan.JoinMethod.BUILD_RIGHT);
  }
}

package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Pulls a subquery's correlated predicates up to its top, operator by operator, where they become
 * the condition of a plain join.
 *
 * <p>An equality passes a grouping by adding its inner side to the keys. With {@code o} as the
 * outer row:
 *
 * <pre>
 * Aggregate(max(price) by author, Filter(shelf = o.id, book))
 *   =&gt;  Aggregate(max(price) by author, shelf, book)  where shelf = o.id
 * </pre>
 *
 * <p>Any other predicate is first turned into equalities, by a join with the distinct outer values
 * (the "domain" or "magic set"):
 *
 * <pre>
 * Aggregate(max(price) by author, Filter(year &lt; o.built, book))
 *   =&gt;  Aggregate(max(price) by author, d.built,
 *         Join(book, d = Distinct(built of the outer rows), year &lt; d.built))
 *       where d.built IS NOT DISTINCT FROM o.built
 * </pre>
 */
final class CorrelationLifter {
  private final OuterValues outer;
  private final Rules rules = new Rules();

  CorrelationLifter(OuterValues outer) {
    this.outer = outer;
  }

  /** Whether every operator that lies above a read of the outer row has a rule. */
  boolean canLift(Plan plan) {
    return !outer.isReadBy(plan)
        || (plan.accept(rules).isPresent() && plan.inputs().stream().allMatch(this::canLift));
  }

  private static boolean isCount(Expr value) {
    return value instanceof Expr.Literal literal
        && (!(literal.value() instanceof Long count) || count >= 0);
  }

  Lifted lift(Plan plan) {
    return outer.isReadBy(plan)
        ? plan.accept(rules).orElseThrow().get()
        : Lifted.of(plan, List.of());
  }

  /** How to lift through each operator. Where there is no way, the join stays lateral. */
  private final class Rules implements Plan.Visitor<Optional<Supplier<Lifted>>> {
    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Scan scan) {
      return Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Series series) {
      return Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Filter filter) {
      return Optional.of(() -> filter(lift(filter.input()), filter.condition()));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Project project) {
      return Optional.of(() -> project(project));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Join join) {
      return join.kind() == JoinKind.FULL ? Optional.empty() : Optional.of(() -> join(join));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Aggregate aggregate) {
      return Optional.of(
          () -> aggregate.keys().isEmpty() ? totalForEachValue(aggregate) : grouped(aggregate));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.GroupingSets sets) {
      return Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Window window) {
      return Optional.of(() -> window(window));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Sort sort) {
      return Optional.of(() -> lift(sort.input()).withOrder(sort.keys()));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Limit limit) {
      return isCount(limit.offset()) && isCount(limit.count())
          ? Optional.of(() -> limit(limit))
          : Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.UnionAll union) {
      return Optional.of(() -> unionAll(union));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Unnest unnest) {
      return Optional.of(() -> unnest(unnest));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Share share) {
      return outer.isReadBy(share.definition())
          ? Optional.empty()
          : Optional.of(() -> share(share));
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Recursive recursive) {
      return Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Reread reread) {
      return Optional.empty();
    }

    @Override
    public Optional<Supplier<Lifted>> visit(Plan.Write write) {
      return Optional.empty();
    }
  }

  private Lifted project(Plan.Project project) {
    Lifted input = lift(project.input());
    Map<Column, Expr> computed = new HashMap<>(input.computed());
    Plans.computed(project).forEach((column, value) -> computed.put(column, input.resolve(value)));
    return new Lifted(input.plan(), input.conditions(), computed, input.order());
  }

  private Lifted window(Plan.Window window) {
    Lifted input = partitioned(lift(window.input()), window.columnsRead());
    List<Column> partition = union(window.partition(), partitionOf(input));
    return input.withPlan(new Plan.Window(input.plan(), partition, window.order(), window.calls()));
  }

  private Lifted unnest(Plan.Unnest unnest) {
    Lifted input = materialized(lift(unnest.input()), unnest.collections());
    return input.withPlan(unnest.withInput(input.plan()));
  }

  private Lifted share(Plan.Share share) {
    outer.share(share.id(), share.definition());
    return lift(share.body());
  }

  private Lifted filter(Lifted input, Expr condition) {
    List<Expr> lifted = new ArrayList<>(input.conditions());
    List<Expr> local = new ArrayList<>();
    for (Expr part : Exprs.conjuncts(input.resolve(condition))) {
      boolean stays = !outer.isReadBy(part) && (lifted.isEmpty() || Logic.isSafe(part));
      (stays ? local : lifted).add(part);
    }
    return new Lifted(Plans.filter(input.plan(), local), lifted, input.computed(), input.order());
  }

  private Lifted join(Plan.Join join) {
    Lifted left = lift(join.left());
    if (join.kind() == JoinKind.INNER && !Plans.isLateral(join)) {
      Lifted right = lift(join.right());
      Map<Column, Expr> computed = new HashMap<>(left.computed());
      computed.putAll(right.computed());
      Plan product = Plan.Join.of(JoinKind.INNER, left.plan(), right.plan(), Exprs.TRUE);
      return filter(
          new Lifted(
              product, Plans.concat(left.conditions(), right.conditions()), computed, List.of()),
          join.filter());
    }
    boolean rightReadsOuter = outer.isReadBy(join.right());
    // A nested subquery can fail, so it must not run for rows that no outer row selects.
    boolean nestsSubquery = join.kind() == JoinKind.SINGLE || Plans.isLateral(join);
    if (!rightReadsOuter
        && Plans.expressions(join).stream().noneMatch(outer::isReadBy)
        && !nestsSubquery) {
      Lifted ready = materialized(left, join.left().columns());
      return ready.withPlan(join.withInputs(List.of(ready.plan(), join.right())));
    }
    // The left side now carries the outer values, so the right side is correlated with it alone.
    Map<Column, Column> copies = outer.freshCopies();
    Lifted local = localized(left, join.left().columns(), copies);
    Plan rebuilt =
        new Plan.Join(
            join.kind(),
            local.plan(),
            Plans.substitute(join.right(), copies),
            join.keys(),
            join.filter(),
            join.mark(),
            rightReadsOuter ? JoinMethod.LATERAL : join.method());
    return local.withPlan(
        rebuilt.mapExpressions(expression -> Exprs.substitute(expression, copies)));
  }

  /** The aggregate for each set of inner values that the conditions select; none for no rows. */
  private Lifted grouped(Plan.Aggregate aggregate) {
    Lifted input = partitioned(lift(aggregate.input()), aggregate.columnsRead());
    Plan rows = input.order().isEmpty() ? input.plan() : new Plan.Sort(input.plan(), input.order());
    List<Column> keys = union(aggregate.keys(), partitionOf(input));
    return Lifted.of(new Plan.Aggregate(rows, keys, aggregate.calls()), input.conditions());
  }

  /** An aggregate with no keys has a row even for outer values that select nothing. */
  private Lifted totalForEachValue(Plan.Aggregate aggregate) {
    Map<Column, Column> copies = outer.freshCopies();
    Lifted totals = joinTotals(outer.distinctValues(copies), aggregate, copies);
    return new Lifted(totals.plan(), OuterValues.matching(copies), totals.computed(), List.of());
  }

  /**
   * Adds a keyless aggregate's results to {@code rows}, which hold the outer row as {@code copies}.
   */
  Lifted joinTotals(Plan rows, Plan.Aggregate aggregate, Map<Column, Column> copies) {
    List<AggregateCall> calls = new ArrayList<>();
    Map<Column, Expr> results = new HashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      Column matched = call.output().fresh();
      calls.add(
          new AggregateCall(
              matched,
              call.function(),
              call.arguments(),
              call.distinct(),
              call.filter(),
              call.order()));
      Expr ofNoRows = resultOfNoRows(call);
      results.put(
          call.output(),
          Simplifier.isNull(ofNoRows)
              ? matched
              : new Expr.Coalesce(List.of(matched, ofNoRows), matched.type()));
    }
    Lifted groups = grouped(new Plan.Aggregate(aggregate.input(), List.of(), calls));
    Expr condition = Exprs.substitute(Exprs.and(groups.conditions()), copies);
    return new Lifted(
        Plan.Join.of(JoinKind.LEFT, rows, groups.plan(), condition), List.of(), results, List.of());
  }

  private static Expr resultOfNoRows(AggregateCall call) {
    Accumulator accumulator =
        Functions.accumulator(
            call.function(), call.arguments().stream().map(Column::type).toList());
    Vector result = new Vector(call.output().type());
    accumulator.ensureGroups(1);
    accumulator.finish(0, 1, result);
    return new Expr.Literal(Values.get(result, 0), result.type());
  }

  /** A limit for each outer value is a filter on row numbers. */
  private Lifted limit(Plan.Limit limit) {
    Lifted input = partitioned(lift(limit.input()), List.of());
    Column number = new Column("row_number", DataType.BIGINT);
    WindowCall numbering =
        new WindowCall(AggregateCall.of(number, "row_number"), WindowCall.Frame.DEFAULT, false);
    Plan numbered =
        new Plan.Window(input.plan(), partitionOf(input), input.order(), List.of(numbering));
    Expr offset =
        Simplifier.isNull(limit.offset()) ? new Expr.Literal(0L, DataType.BIGINT) : limit.offset();
    List<Expr> range = new ArrayList<>(List.of(Exprs.test(">", number, offset)));
    if (!Simplifier.isNull(limit.count())) {
      range.add(
          Exprs.test(
              "<=", new Expr.Call("-", List.of(number, offset), DataType.BIGINT), limit.count()));
    }
    return input.withPlan(Plans.filter(numbered, range));
  }

  private Lifted unionAll(Plan.UnionAll union) {
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Map<Column, Column> copies = outer.freshCopies();
      Lifted local = localized(lift(input), input.columns(), copies);
      inputs.add(Plan.Project.keep(local.plan(), Plans.concat(input.columns(), copies.values())));
    }
    Map<Column, Column> copies = outer.freshCopies();
    Plan rows = new Plan.UnionAll(inputs, Plans.concat(union.columns(), copies.values()));
    return Lifted.of(rows, OuterValues.matching(copies));
  }

  /**
   * The same rows, with {@code needed} in the plan and only conditions that keep or drop whole
   * partitions: equalities with an inner column, and tests of the outer row alone.
   */
  private Lifted partitioned(Lifted input, Collection<Column> needed) {
    Lifted ready = materialized(input, needed);
    Set<Column> inner = new HashSet<>(ready.plan().columns());
    List<Expr> conditions = new ArrayList<>();
    List<Assignment> keys = new ArrayList<>();
    for (Expr condition : ready.conditions()) {
      Equality equality = Equality.across(condition, inner);
      if (Collections.disjoint(Exprs.columns(condition), inner)) {
        conditions.add(condition);
      } else if (equality != null && Logic.isSafe(equality.right())) {
        Column key =
            equality.right() instanceof Column column
                ? column
                : new Column("key", equality.right().type());
        if (key != equality.right()) {
          keys.add(new Assignment(key, equality.right()));
        }
        conditions.add(new Equality(equality.left(), key, equality.nullsMatch()).toExpr());
      } else {
        return localized(input, needed, outer.freshCopies());
      }
    }
    return new Lifted(
        Plan.Project.extend(ready.plan(), keys), conditions, ready.computed(), ready.order());
  }

  private static List<Column> partitionOf(Lifted partitioned) {
    Set<Column> columns = Exprs.columns(Exprs.and(partitioned.conditions()));
    columns.retainAll(Set.copyOf(partitioned.plan().columns()));
    return List.copyOf(columns);
  }

  /** The same rows, with {@code needed} and the sort keys as columns of the plan. */
  private Lifted materialized(Lifted input, Collection<Column> needed) {
    for (Column column : withSortKeys(input, needed)) {
      Expr value = input.resolve(column);
      // What can fail must not run on rows that no outer row selects.
      if (outer.isReadBy(value) || (!input.conditions().isEmpty() && !Logic.isSafe(value))) {
        return localized(input, needed, outer.freshCopies());
      }
    }
    return computeNow(input, needed);
  }

  /** Joins with the distinct outer values, which takes every read of the outer row inside. */
  private Lifted localized(Lifted input, Collection<Column> needed, Map<Column, Column> copies) {
    Expr condition = Exprs.substitute(Exprs.and(input.conditions()), copies);
    Plan joined =
        Plan.Join.of(JoinKind.INNER, input.plan(), outer.distinctValues(copies), condition);
    Map<Column, Expr> computed = new HashMap<>();
    input
        .computed()
        .forEach((column, value) -> computed.put(column, Exprs.substitute(value, copies)));
    return computeNow(
        new Lifted(joined, OuterValues.matching(copies), computed, input.order()), needed);
  }

  private static Lifted computeNow(Lifted input, Collection<Column> needed) {
    Map<Column, Expr> later = new HashMap<>(input.computed());
    List<Assignment> now = new ArrayList<>();
    for (Column column : withSortKeys(input, needed)) {
      Expr value = later.remove(column);
      if (value != null) {
        now.add(new Assignment(column, value));
      }
    }
    return new Lifted(
        Plan.Project.extend(input.plan(), now), input.conditions(), later, input.order());
  }

  private static List<Column> withSortKeys(Lifted input, Collection<Column> columns) {
    return union(columns, input.order().stream().map(Plan.SortKey::column).toList());
  }

  private static List<Column> union(Collection<Column> first, Collection<Column> second) {
    return Plans.concat(first, second).stream().distinct().toList();
  }
}

package dev.anabranch.compiler.optimize;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Computes each grouping set from the groups of a finer one, so that the input is grouped once.
 *
 * <pre>
 * sum(v), count(*) by ROLLUP (a, b)
 *   =&gt;  ab = sum(v), count(*) by a, b;  a = sum(sum), sum(count) by a, from ab;  and so on
 *       ab UNION ALL a UNION ALL ()
 * </pre>
 */
final class RollupCascade {
  private static final int MOST_SETS = 32;
  private static final Set<String> ADDITIVE = Set.of("sum", "count", "min", "max");

  private final Plan.GroupingSets sets;

  /** What the finest set computes: an average is a sum and a count. */
  private final List<AggregateCall> parts = new ArrayList<>();

  private final Map<Set<Integer>, Level> levels = new LinkedHashMap<>();

  /** One set's groups, which are shared. Its columns are its keys in order, then the parts. */
  private record Level(int id, List<Integer> keys, Plan groups) {
    Plan reread() {
      return new Plan.Reread(
          id,
          Plans.positions(groups.columns().size()),
          groups.columns().stream().map(Column::fresh).toList());
    }
  }

  private RollupCascade(Plan.GroupingSets sets) {
    this.sets = sets;
    for (AggregateCall call : sets.calls()) {
      for (String function :
          call.function().equals("avg") ? List.of("sum", "count") : List.of(call.function())) {
        DataType type =
            Functions.resolve(function, call.arguments().stream().map(Column::type).toList())
                .returnType();
        Column output =
            function.equals(call.function()) ? call.output().fresh() : new Column(function, type);
        parts.add(
            new AggregateCall(output, function, call.arguments(), false, call.filter(), List.of()));
      }
    }
  }

  static Plan apply(Plan plan) {
    return apply(plan, new AtomicInteger(leastShareId(plan)));
  }

  /** The translator counts its ids up from 0, and the optimizer down. */
  private static int leastShareId(Plan plan) {
    int least = plan instanceof Plan.Share share ? Math.min(share.id(), 0) : 0;
    for (Plan input : plan.inputs()) {
      least = Math.min(least, leastShareId(input));
    }
    return least;
  }

  private static Plan apply(Plan plan, AtomicInteger ids) {
    Plan result = Plans.mapInputs(plan, input -> apply(input, ids));
    return result instanceof Plan.GroupingSets sets && cascades(sets)
        ? new RollupCascade(sets).rewrite(ids)
        : result;
  }

  /** Without the set of all keys, its groups might be far more than those that are asked for. */
  private static boolean cascades(Plan.GroupingSets sets) {
    return sets.sets().size() > 1
        && sets.sets().size() <= MOST_SETS
        && sets.sets().stream().anyMatch(set -> set.size() == sets.keys().size())
        && sets.keys().stream()
                .map(Assignment::value)
                .filter(sets.input().columns()::contains)
                .distinct()
                .count()
            == sets.keys().size()
        && sets.calls().stream()
            .allMatch(
                call ->
                    !call.distinct()
                        && call.order().isEmpty()
                        && (ADDITIVE.contains(call.function())
                            || (call.function().equals("avg")
                                && call.arguments().get(0).type().kind().isInteger())));
  }

  private Plan rewrite(AtomicInteger ids) {
    sets.sets().stream()
        .distinct()
        .sorted(Comparator.comparing(set -> -set.size()))
        .forEach(
            set -> {
              List<Integer> keys = set.stream().sorted().toList();
              Plan groups =
                  levels.values().stream()
                      .filter(finer -> finer.keys().containsAll(keys))
                      .reduce((first, last) -> last)
                      .map(finer -> regrouped(finer, keys))
                      .orElseGet(
                          () ->
                              new Plan.Aggregate(
                                  sets.input(),
                                  sets.keys().stream().map(key -> (Column) key.value()).toList(),
                                  parts));
              levels.put(set, new Level(ids.decrementAndGet(), keys, groups));
            });
    Plan result =
        new Plan.UnionAll(
            IntStream.range(0, sets.sets().size()).mapToObj(this::rowsOf).toList(), sets.columns());
    List<Level> finestFirst = List.copyOf(levels.values());
    for (int i = finestFirst.size() - 1; i >= 0; i--) {
      result = new Plan.Share(finestFirst.get(i).id(), finestFirst.get(i).groups(), result);
    }
    return result;
  }

  private Plan regrouped(Level finer, List<Integer> keys) {
    Plan rows = finer.reread();
    List<Column> kept =
        keys.stream().map(key -> rows.columns().get(finer.keys().indexOf(key))).toList();
    List<Assignment> values = new ArrayList<>(kept.stream().map(Assignment::keep).toList());
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall part : parts) {
      Column partial = rows.columns().get(finer.keys().size() + calls.size());
      boolean counts = part.function().equals("count");
      String function = counts ? "sum" : part.function();
      Column total =
          new Column(
              partial.name(), Functions.resolve(function, List.of(partial.type())).returnType());
      calls.add(AggregateCall.of(total, function, partial));
      Expr value = Exprs.cast(total, partial.type());
      values.add(
          new Assignment(
              partial.fresh(),
              counts
                  ? new Expr.Coalesce(
                      List.of(value, new Expr.Literal(0L, DataType.BIGINT)), DataType.BIGINT)
                  : value));
    }
    return new Plan.Project(new Plan.Aggregate(rows, kept, calls), values);
  }

  private Plan rowsOf(int index) {
    Level level = requireNonNull(levels.get(sets.sets().get(index)));
    Plan rows = level.reread();
    List<Expr> values = new ArrayList<>();
    for (Assignment key : sets.keys()) {
      int position = level.keys().indexOf(values.size());
      values.add(position < 0 ? Exprs.nullOf(key.column().type()) : rows.columns().get(position));
    }
    values.add(Exprs.cast(new Expr.Literal(index, DataType.INT), sets.setIndex().type()));
    Iterator<Column> partial = rows.columns().listIterator(level.keys().size());
    for (AggregateCall call : sets.calls()) {
      Expr value = partial.next();
      values.add(
          call.function().equals("avg")
              ? Functions.call(
                  "/",
                  Exprs.cast(value, DataType.DOUBLE),
                  Exprs.cast(partial.next(), DataType.DOUBLE))
              : value);
    }
    return new Plan.Project(
        rows,
        IntStream.range(0, values.size())
            .mapToObj(i -> new Assignment(sets.columns().get(i).fresh(), values.get(i)))
            .toList());
  }
}

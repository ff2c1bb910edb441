package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.aggregate.AggregateOperator;
import dev.anabranch.engine.aggregate.AggregationSpec;
import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.aggregate.DistinctAggregation;
import dev.anabranch.engine.aggregate.GroupingSetExpansion;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.scan.RuntimeFilter;
import dev.anabranch.engine.window.RankFilter;
import dev.anabranch.engine.window.WindowOperator;
import java.util.ArrayList;
import java.util.List;

/** Compiles aggregations and windows, leaving out the calls whose results nobody reads. */
record GroupingCompiler(PlanCompiler compiler, Demand demand, OperatorContext context) {

  Compiled aggregate(Plan.Aggregate aggregate) {
    List<AggregateCall> calls = needed(aggregate.calls());
    List<Column> keys = aggregate.keys();
    boolean ordered = !calls.isEmpty() && isSorted(aggregate.input());
    List<Column> input = Demand.union(keys, read(calls));
    List<RuntimeFilter.On> filters = demand.filtersOn(keys);
    Operator operator =
        grouping(
            compiler.compile(aggregate.input(), Demand.of(input, filters)),
            new AggregationSpec(input, keys.size(), calls, Batches.EMPTY, ordered));
    return new Compiled(operator, Demand.concat(keys, outputs(calls))).guardedBy(filters);
  }

  Compiled groupingSets(Plan.GroupingSets sets) {
    List<AggregateCall> calls = needed(sets.calls());
    List<Column> keys = sets.keys().stream().map(Assignment::column).toList();
    List<Column> sources = sets.keys().stream().map(key -> (Column) key.value()).toList();
    List<Column> read = Demand.union(List.of(), read(calls));
    GroupingSetExpansion expansion =
        new GroupingSetExpansion(Batches.types(keys), sets.setIndex().type(), sets.sets());
    List<Column> grouped = Demand.concat(keys, List.of(sets.setIndex()));
    Operator operator =
        grouping(
            compiler
                .compile(sets.input(), Demand.of(Demand.concat(sources, read)))
                .through(expansion),
            new AggregationSpec(
                Demand.concat(grouped, read),
                grouped.size(),
                calls,
                expansion.seeds(),
                isSorted(sets.input())));
    return new Compiled(operator, Demand.concat(grouped, outputs(calls)));
  }

  Compiled window(Plan.Window window) {
    List<WindowCall> calls =
        window.calls().stream().filter(c -> demand.columns().contains(c.call().output())).toList();
    List<Column> passed = Demand.within(demand.columns(), window.input());
    if (calls.isEmpty()) {
      return new Compiled(
          compiler.compile(window.input(), Demand.of(passed, demand.filters())), passed);
    }
    List<Column> read = new ArrayList<>(window.partition());
    window.order().forEach(key -> read.add(key.column()));
    calls.forEach(call -> read.addAll(WindowOperator.columns(call)));
    List<Column> input = Demand.union(passed, read);
    List<RuntimeFilter.On> filters = demand.filtersOn(window.partition());
    Operator rows = compiler.compile(window.input(), Demand.of(input, filters));

    Operator operator =
        new WindowOperator(
            compiler.prunes()
                ? RankFilter.apply(rows, input, window, calls, demand.condition(), context)
                : rows,
            input,
            window.partition(),
            window.order(),
            calls,
            context);
    List<Column> results = outputs(calls.stream().map(WindowCall::call).toList());
    return new Compiled(operator, Demand.concat(input, results)).guardedBy(filters);
  }

  private List<AggregateCall> needed(List<AggregateCall> calls) {
    return calls.stream()
        .filter(call -> demand.columns().contains(call.output()))
        .map(GroupingCompiler::spillable)
        .toList();
  }

  /**
   * Our {@code approx_distinct} is exact, so it runs as {@code count(DISTINCT)}, which can spill.
   */
  private static AggregateCall spillable(AggregateCall call) {
    return call.function().equals("approx_distinct")
        ? new AggregateCall(
            call.output(), "count", call.arguments(), true, call.filter(), List.of())
        : call;
  }

  private static List<Column> read(List<AggregateCall> calls) {
    return calls.stream().flatMap(call -> CallState.columns(call).stream()).toList();
  }

  private static List<Column> outputs(List<AggregateCall> calls) {
    return calls.stream().map(AggregateCall::output).toList();
  }

  private Operator grouping(Operator input, AggregationSpec spec) {
    return !spec.ordered() && spec.calls().stream().anyMatch(DistinctAggregation::takes)
        ? new DistinctAggregation(input, spec, context)
        : new AggregateOperator(input, spec, context);
  }

  /** Users sort a subquery to order the input of {@code array_agg} and similar, so that is kept. */
  private static boolean isSorted(Plan plan) {
    return plan instanceof Plan.Sort
        || ((plan instanceof Plan.Project || plan instanceof Plan.Filter)
            && isSorted(plan.inputs().get(0)));
  }
}

package dev.anabranch.engine.pipeline;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.OperatorStats;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.relational.LimitOperator;
import dev.anabranch.engine.relational.RowRange;
import dev.anabranch.engine.relational.RowTransforms;
import dev.anabranch.engine.relational.SeriesOperator;
import dev.anabranch.engine.relational.SharedRows;
import dev.anabranch.engine.relational.UnnestTransform;
import dev.anabranch.engine.relational.WriteOperator;
import dev.anabranch.engine.scan.RuntimeFilter;
import dev.anabranch.engine.scan.ScanOperator;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.engine.sort.SortOperator;
import dev.anabranch.engine.sort.TopRows;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a plan into operators from the top down, so that each computes only what is asked for. */
final class PlanCompiler {
  private final OperatorContext shared;
  private final boolean pruning;
  private final @Nullable Profile profile;
  private final Map<Integer, SharedRows> rereadable;
  private final Consumer<TrackedInput> inputs;

  /** {@code inputs} is given those whose reading shows how far a run has got. */
  PlanCompiler(
      OperatorContext context,
      boolean pruning,
      @Nullable Profile profile,
      Consumer<TrackedInput> inputs) {
    this(context, pruning, profile, Map.of(), inputs);
  }

  private PlanCompiler(
      OperatorContext context,
      boolean pruning,
      @Nullable Profile profile,
      Map<Integer, SharedRows> rereadable,
      Consumer<TrackedInput> inputs) {
    this.shared = context;
    this.pruning = pruning;
    this.profile = profile;
    this.rereadable = rereadable;
    this.inputs = inputs;
  }

  /** For the inner side of a lateral join, whose progress is that of the outer side. */
  PlanCompiler in(OperatorContext context) {
    return new PlanCompiler(context, pruning, profile, rereadable, untracked -> {});
  }

  boolean prunes() {
    return pruning;
  }

  Operator compile(Plan plan) {
    return compile(plan, Demand.of(plan.columns()));
  }

  /**
   * An operator with exactly the demanded columns, which may repeat or be bound by an outer row.
   */
  Operator compile(Plan plan, Demand demand) {
    // This method recurses once for each level of the plan, so keep its stack frame small.
    Step step = new Step(plan, demand);
    return step.finish(plan.accept(step), demand.columns());
  }

  private Operator tracked(Operator operator, double estimatedRows) {
    TrackedInput input = new TrackedInput(operator, estimatedRows);
    inputs.accept(input);
    return input;
  }

  private PlanCompiler seeing(int id, SharedRows rows) {
    Map<Integer, SharedRows> visible = new HashMap<>(rereadable);
    visible.put(id, rows);
    return new PlanCompiler(shared, pruning, profile, visible, inputs);
  }

  /** Compiles one operator for what those above it demand. */
  private final class Step implements Plan.Visitor<Compiled> {
    private final Demand demand;
    private final @Nullable OperatorStats stats;
    private final OperatorContext context;

    Step(Plan plan, Demand asked) {
      shared.check();
      List<Column> needed = Demand.within(asked.columns(), plan);
      this.demand = new Demand(needed, asked.filtersOn(needed), asked.limit(), asked.condition());
      this.stats = profile == null ? null : profile.of(plan);
      this.context = stats == null ? shared : shared.countedIn(stats);
    }

    Operator finish(Compiled compiled, List<Column> columns) {
      Operator operator =
          RowTransforms.project(compiled.operator(), compiled.columns(), columns, context);
      return stats == null ? operator : Profile.measure(operator, stats);
    }

    @Override
    public Compiled visit(Plan.Scan scan) {
      return scan(scan, Exprs.TRUE);
    }

    @Override
    public Compiled visit(Plan.Series series) {
      SeriesOperator operator = new SeriesOperator(series, context);
      return new Compiled(tracked(operator, operator.estimatedRows()), series.columns());
    }

    @Override
    public Compiled visit(Plan.Filter filter) {
      if (filter.input() instanceof Plan.Scan scan) {
        return scan(scan, filter.condition());
      }
      List<Column> read = Demand.within(Exprs.columns(filter.condition()), filter.input());
      List<Column> input = Demand.union(demand.columns(), read);
      Transform transform =
          RowTransforms.filter(filter.condition(), input, demand.columns().size(), context);
      return new Compiled(
          compile(filter.input(), new Demand(input, demand.filters(), null, filter.condition()))
              .through(transform),
          demand.columns());
    }

    @Override
    public Compiled visit(Plan.Project project) {
      Map<Column, Expr> assigned = new HashMap<>();
      project.assignments().forEach(each -> assigned.put(each.column(), each.value()));
      List<Expr> values =
          demand.columns().stream().map(c -> requireNonNull(assigned.get(c))).toList();
      Set<Column> read = new LinkedHashSet<>();
      values.forEach(value -> Exprs.addColumns(value, read));
      List<Column> input = Demand.within(read, project.input());
      Demand below =
          new Demand(
              input, demand.renamedFilters(assigned::get), demand.limit(), demand.condition());
      return new Compiled(
          RowTransforms.project(compile(project.input(), below), input, values, context),
          demand.columns());
    }

    @Override
    public Compiled visit(Plan.Join join) {
      return new JoinCompiler(PlanCompiler.this, join, demand, context).compile();
    }

    @Override
    public Compiled visit(Plan.Aggregate aggregate) {
      return new GroupingCompiler(PlanCompiler.this, demand, context).aggregate(aggregate);
    }

    @Override
    public Compiled visit(Plan.GroupingSets sets) {
      return new GroupingCompiler(PlanCompiler.this, demand, context).groupingSets(sets);
    }

    @Override
    public Compiled visit(Plan.Window window) {
      return new GroupingCompiler(PlanCompiler.this, demand, context).window(window);
    }

    @Override
    public Compiled visit(Plan.Sort sort) {
      List<Column> columns =
          Demand.union(demand.columns(), sort.keys().stream().map(SortKey::column).toList());
      RuntimeFilter cutoff = new RuntimeFilter(true);
      List<RuntimeFilter.On> filters = new ArrayList<>(demand.filters());
      if (pruning && demand.limit() != null && !sort.keys().isEmpty()) {
        filters.add(new RuntimeFilter.On(sort.keys().get(0).column(), cutoff));
      }
      Operator input = compile(sort.input(), Demand.of(columns, filters));
      List<DataType> types = Batches.types(columns);
      List<SortField> fields = SortField.of(sort.keys(), columns);
      Supplier<RowRange> limit =
          demand.limit() == null ? () -> RowRange.ALL : RowRange.compile(demand.limit(), context);
      Operator sorted =
          () -> {
            long count = limit.get().end();
            if (count > TopRows.MAX_COUNT || fields.isEmpty()) {
              return new SortOperator(input, types, fields, -1, context).open();
            }
            try {
              return new TopRows(
                      input,
                      types,
                      fields,
                      (int) count,
                      last -> cutoff.tighten(last, fields.get(0)),
                      context)
                  .open();
            } finally {
              cutoff.clear();
            }
          };
      return new Compiled(sorted, columns);
    }

    @Override
    public Compiled visit(Plan.Limit limit) {
      List<Column> needed = demand.columns();
      Operator input = compile(limit.input(), new Demand(needed, List.of(), limit, Exprs.TRUE));
      return new Compiled(
          new LimitOperator(
              input, RowRange.compile(limit, context), Batches.types(needed), context),
          needed);
    }

    @Override
    public Compiled visit(Plan.UnionAll union) {
      List<Operator> arms = new ArrayList<>();
      for (Plan arm : union.inputs()) {
        List<Column> own = arm.columns();
        UnaryOperator<Column> rename = column -> own.get(union.columns().indexOf(column));
        List<Column> columns = demand.columns().stream().map(rename).toList();
        arms.add(compile(arm, Demand.of(columns, demand.renamedFilters(rename::apply))));
      }
      return new Compiled(() -> Flow.concat(arms), demand.columns());
    }

    @Override
    public Compiled visit(Plan.Unnest unnest) {
      List<Column> repeated = Demand.within(demand.columns(), unnest.input());
      Demand below =
          Demand.of(Demand.concat(repeated, unnest.collections()), demand.filtersOn(repeated));
      Transform transform =
          new UnnestTransform(
              Batches.types(repeated), Batches.types(unnest.collections()), context.batchRows());
      List<Column> columns = Demand.concat(repeated, unnest.elements());
      columns.add(
          Objects.requireNonNullElse(
              unnest.ordinality(), new Column("ordinality", DataType.BIGINT)));
      return new Compiled(compile(unnest.input(), below).through(transform), columns);
    }

    @Override
    public Compiled visit(Plan.Share share) {
      SharedRows rows = new SharedRows(Batches.types(share.definition().columns()));
      Operator body = seeing(share.id(), rows).compile(share.body(), demand);
      return new Compiled(rows.share(compile(share.definition()), body, context), demand.columns());
    }

    @Override
    public Compiled visit(Plan.Recursive recursive) {
      SharedRows rows = new SharedRows(Batches.types(recursive.columns()));
      Operator step = seeing(recursive.id(), rows).compile(recursive.step());
      return new Compiled(
          rows.recursion(compile(recursive.seed()), step, recursive.distinct(), context),
          recursive.columns());
    }

    @Override
    public Compiled visit(Plan.Reread reread) {
      int[] fields = reread.fields().stream().mapToInt(Integer::intValue).toArray();
      return new Compiled(
          requireNonNull(rereadable.get(reread.id())).reader(fields), reread.columns());
    }

    @Override
    public Compiled visit(Plan.Write write) {
      return new Compiled(
          new WriteOperator(compile(write.input()), write.sink(), context), write.columns());
    }

    private Compiled scan(Plan.Scan scan, Expr condition) {
      Operator operator =
          new ScanOperator(scan, condition, demand.filters(), demand.columns(), pruning, context);
      return new Compiled(
          tracked(operator, context.source(scan).estimatedRows()), demand.columns());
    }
  }
}

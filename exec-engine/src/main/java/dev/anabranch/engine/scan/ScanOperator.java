package dev.anabranch.engine.scan;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.OperatorStats;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.SourceSlot;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scan with the filter above it, and those of joins further up. */
public final class ScanOperator implements Operator {
  private final Plan.Scan scan;
  private final Expr condition;
  private final List<RuntimeFilter.On> joinFilters;
  private final int outputCount;
  private final PruningBuilder builder;
  private final Supplier<Pruning> pruning;
  private final OperatorContext context;

  /** The outputs, then the columns that only filters read. */
  private final List<Column> columns;

  private final List<Integer> fields;

  private final Queue<List<ScanFilter>> idleFilters = new ConcurrentLinkedQueue<>();

  public ScanOperator(
      Plan.Scan scan,
      Expr condition,
      List<RuntimeFilter.On> joinFilters,
      List<Column> outputs,
      boolean prunes,
      OperatorContext context) {
    this.scan = scan;
    this.condition = condition;
    this.joinFilters = joinFilters;
    this.outputCount = outputs.size();
    this.builder = new PruningBuilder(scan, context);
    this.pruning = prunes ? builder.build(condition, false) : () -> Pruning.KEEP_ALL;
    this.context = context;
    Set<Column> read = new LinkedHashSet<>(outputs);
    Exprs.addColumns(condition, read);
    for (RuntimeFilter.On on : joinFilters) {
      read.add(on.column());
      on.filter().subscribe(() -> context.source(scan).estimatedRows());
    }
    this.columns = read.stream().filter(scan.columns()::contains).toList();
    this.fields = columns.stream().map(builder::field).toList();
  }

  /** The scan that a plan is, alone or below one filter; null for any other plan. */
  public static Plan.@Nullable Scan scanOf(Plan plan) {
    Plan source = plan instanceof Plan.Filter filter ? filter.input() : plan;
    return source instanceof Plan.Scan scan ? scan : null;
  }

  /** Prunes, and opens no data file. */
  public Scan start() {
    OperatorStats stats = context.stats();
    return context
        .source(scan)
        .scan(
            new ScanRequest(
                fields,
                joinFilters.isEmpty() ? pruning.get() : pruningWithJoins(),
                context.batchRows(),
                context.memory(),
                context.evaluation().cancellation(),
                stats == null ? new ScanCounters() : stats.scan()));
  }

  private Pruning pruningWithJoins() {
    List<Pruning> parts = new ArrayList<>(List.of(pruning.get()));
    for (RuntimeFilter.On on : joinFilters) {
      KeyTest keys = on.filter().keys();
      if (keys != null) {
        parts.add(keys.pruning(builder.field(on.column()), on.column().type()));
      }
    }
    return PruningBuilder.all(parts);
  }

  /** What top-Ns rule out by now. */
  private Pruning cutoffs() {
    Pruning latest = Pruning.KEEP_ALL;
    for (RuntimeFilter.On on : joinFilters) {
      if (on.filter().keys() instanceof Cutoff cutoff) {
        latest = cutoff.pruning(builder.field(on.column()), on.column().type());
      }
    }
    return latest;
  }

  @Override
  public Flow open() {
    Scan started = start();
    started.splitFor(context.threads());
    int morsels = started.morselCount();
    Source source =
        new Source() {
          @Override
          public int morselCount() {
            return morsels;
          }

          @Override
          public Reader newReader() {
            return reader(started);
          }

          @Override
          public boolean readsInAnyOrder() {
            return started.readsInAnyOrder();
          }
        };
    return Flow.of(morsels > 1 && isSmallTable() ? source.asOneMorsel() : source, started::close);
  }

  /** Whether all its rows take less time than waking a thread, however many files they are in. */
  private boolean isSmallTable() {
    return scan.source() instanceof SourceSlot
        && context.source(scan).estimatedRows() <= context.batchRows() / 2.0;
  }

  private Source.Reader reader(Scan started) {
    List<ScanFilter> used = idleFilters.poll();
    List<ScanFilter> conjuncts = used == null ? compileConjuncts() : used;
    List<ScanFilter> filters = joinFilters.isEmpty() ? conjuncts : new ArrayList<>(conjuncts);
    for (RuntimeFilter.On on : joinFilters) {
      if (on.filter().keys() != null || on.filter().tightens()) {
        filters.add(new ScanFilter.Keys(columns.indexOf(on.column()), on.filter()));
      }
    }
    return new FilteringReader(
        started.newReader(),
        columns.size(),
        outputCount,
        filters,
        this::cutoffs,
        () -> idleFilters.add(conjuncts));
  }

  /** Groups adjacent conjuncts on the same columns, so that both ends of a range take one pass. */
  private static List<Expr> groupedByColumns(List<Expr> conjuncts) {
    List<Expr> groups = new ArrayList<>();
    for (int from = 0, to = 0; from < conjuncts.size(); from = to) {
      Set<Column> read = Exprs.columns(conjuncts.get(from));
      while (to < conjuncts.size() && Exprs.columns(conjuncts.get(to)).equals(read)) {
        to++;
      }
      groups.add(Exprs.and(conjuncts.subList(from, to)));
    }
    return groups;
  }

  private List<ScanFilter> compileConjuncts() {
    List<ScanFilter> filters = new ArrayList<>();
    for (Expr conjunct : groupedByColumns(Exprs.conjuncts(condition))) {
      List<Column> input = Exprs.columns(conjunct).stream().filter(columns::contains).toList();
      filters.add(
          new ScanFilter.Conjunct(
              Batches.positions(input, columns), conjunct, context.selector(conjunct, input)));
    }
    return filters;
  }
}

package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.OperatorStats;
import dev.anabranch.engine.operator.Pipeline;
import dev.anabranch.engine.operator.RunState;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.operator.Workers;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.scan.ScanOperator;
import dev.anabranch.storage.resource.ThreadPool;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The rows and time of each operator in a run. Time is summed over threads, without inputs'. */
public final class Profile {
  private final IdentityHashMap<Plan, OperatorStats> stats = new IdentityHashMap<>();

  /** A profile with only each scan's static pruning, for {@code EXPLAIN} without a run. */
  public static Profile ofPruning(Plan plan, ExecutionContext settings) {
    Profile profile = new Profile();
    OperatorContext context =
        settings.operators(
            new RunState(
                settings.start(
                    new Workers(ThreadPool.NONE, settings.evaluation().cancellation()))));
    try {
      profile.prune(plan, settings.pruning(), context);
    } finally {
      context.memory().close();
    }
    return profile;
  }

  private void prune(Plan plan, boolean prunes, OperatorContext context) {
    Plan.Scan scan = ScanOperator.scanOf(plan);
    if (scan == null) {
      plan.inputs().forEach(input -> prune(input, prunes, context));
      return;
    }
    Expr condition = plan instanceof Plan.Filter filter ? filter.condition() : Exprs.TRUE;
    new ScanOperator(
            scan, condition, List.of(), scan.columns(), prunes, context.countedIn(of(plan)))
        .start()
        .close();
  }

  public synchronized OperatorStats of(Plan node) {
    return stats.computeIfAbsent(node, unused -> new OperatorStats());
  }

  /** Counts the operator's rows, and times the parts of its pipelines that no input has claimed. */
  static Operator measure(Operator operator, OperatorStats stats) {
    Transform counter =
        Transform.mapping(
            () ->
                batch -> {
                  stats.rows().add(batch.size());
                  return batch;
                });
    return () ->
        operator.open().through(counter).map(pipeline -> timed(pipeline, stats.nanos()), () -> {});
  }

  private static Pipeline timed(Pipeline pipeline, LongAdder nanos) {
    Source source = pipeline.source();
    return new Pipeline(
        source instanceof TimedSource ? source : new TimedSource(source, nanos),
        pipeline.transforms().stream()
            .map(step -> step instanceof TimedTransform ? step : new TimedTransform(step, nanos))
            .toList());
  }

  private static void time(LongAdder nanos, Runnable work) {
    long start = System.nanoTime();
    work.run();
    nanos.add(System.nanoTime() - start);
  }

  private static @Nullable Batch timeNext(LongAdder nanos, BatchStream work) {
    long start = System.nanoTime();
    Batch batch = work.next();
    nanos.add(System.nanoTime() - start);
    return batch;
  }

  private record TimedSource(Source source, LongAdder nanos) implements Source {
    @Override
    public int morselCount() {
      return source.morselCount();
    }

    @Override
    public boolean readsInAnyOrder() {
      return source.readsInAnyOrder();
    }

    @Override
    public Reader newReader() {
      Reader reader = source.newReader();
      return new Reader() {
        @Override
        public void open(int morsel) {
          time(nanos, () -> reader.open(morsel));
        }

        @Override
        public @Nullable Batch next() {
          return timeNext(nanos, reader::next);
        }

        @Override
        public void close() {
          reader.close();
        }
      };
    }
  }

  private record TimedTransform(Transform transform, LongAdder nanos) implements Transform {
    @Override
    public State newState() {
      State state = transform.newState();
      return new State() {
        @Override
        public void push(Batch input) {
          time(nanos, () -> state.push(input));
        }

        @Override
        public @Nullable Batch poll() {
          return timeNext(nanos, state::poll);
        }

        @Override
        public void release() {
          state.release();
        }
      };
    }
  }
}

package dev.anabranch.engine.operator;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.hash.KeyIndex;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.SourceSlot;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Need;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.vector.Batch;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an operator runs with. Operators outlive a run, so they ask for its parts when they open.
 *
 * @param stats where this operator's work is counted, in a profiled run
 */
public record OperatorContext(
    RunState run, Bindings bindings, int threads, int batchRows, @Nullable OperatorStats stats) {

  public EvaluationContext evaluation() {
    return run.resources().evaluation();
  }

  public MemoryBudget memory() {
    return run.resources().memory();
  }

  public SpillSpace spill() {
    return run.resources().spill();
  }

  public Workers workers() {
    return run.resources().workers();
  }

  public RowSource source(Plan.Scan scan) {
    return scan.source() instanceof SourceSlot slot
        ? slot.in(run.resources().sources())
        : scan.source();
  }

  public OperatorContext countedIn(OperatorStats counters) {
    return new OperatorContext(run, bindings, threads, batchRows, counters);
  }

  /** For work that stays on the calling thread and sees these bindings. */
  public OperatorContext serial(Bindings visible) {
    return new OperatorContext(run, visible, 1, batchRows, stats);
  }

  /** For work that stays on the calling thread. */
  public OperatorContext serial() {
    return serial(bindings);
  }

  public Evaluator evaluator(List<? extends Expr> expressions, List<Column> input) {
    return Evaluator.compile(expressions, input, evaluation(), bindings);
  }

  public Selector selector(Expr condition, List<Column> input) {
    return Selector.compile(condition, input, evaluation(), bindings);
  }

  /** The value of an expression that reads no input column. */
  public @Nullable Object constant(Expr expression) {
    return Constants.evaluate(expression, evaluation(), bindings);
  }

  /** As {@link #constant}, for an operator to ask each time it opens. */
  public Supplier<@Nullable Object> compiledConstant(Expr expression) {
    return Constants.compile(expression, evaluation(), bindings);
  }

  /** Fails if the statement was cancelled, or has failed on another thread. */
  public void check() {
    workers().check();
  }

  /**
   * Reserves memory for state that could spill instead; false means spill. A small amount is
   * requested as essential, since spilling it would gain nothing.
   */
  public boolean tryReserveSpillable(Reservation reservation, long bytes) {
    return !spill().forced()
        && reservation.tryResize(bytes, isSmall(bytes) ? Need.ESSENTIAL : Need.OPTIONAL);
  }

  /**
   * Reserves a thread's working memory for writing or reading spilled rows, or returns false. Up to
   * {@link #workingBytes}, it may use headroom that {@link #tryReserveSpillable} cannot.
   */
  public boolean tryReserveWorking(Reservation reservation, long bytes) {
    Need need = bytes <= workingBytes() ? Need.WORKING : Need.OPTIONAL;
    return reservation.tryResize(bytes, isSmall(bytes) ? Need.ESSENTIAL : need);
  }

  /** What each thread can expect to work with, unless other statements need it too. */
  public long workingBytes() {
    return memory().limit() / 4 / threads;
  }

  private boolean isSmall(long bytes) {
    return bytes <= workingBytes() / 32;
  }

  /** Runs tasks {@code 0..count-1} in parallel, and counts their time as this operator's. */
  public void parallel(int count, IntConsumer task) {
    workers()
        .run(
            count,
            threads,
            index -> {
              check();
              long start = startClock();
              task.accept(index);
              stopClock(start);
            });
  }

  /** {@link #parallel}, for building indexes. */
  public KeyIndex.Parallel tasks() {
    return new KeyIndex.Parallel() {
      @Override
      public void run(int count, IntConsumer task) {
        parallel(count, task);
      }

      @Override
      public int threads() {
        return threads;
      }
    };
  }

  long startClock() {
    return stats == null ? 0 : System.nanoTime();
  }

  void stopClock(long start) {
    if (stats != null) {
      stats.nanos().add(System.nanoTime() - start);
    }
  }

  /** Writes rows to a spill file, and counts the bytes as this operator's. */
  public StoredBatch spill(SpillFile file, Batch batch) {
    check();
    StoredBatch stored = file.write(batch);
    if (stats != null) {
      stats.spilledBytes().add(stored.bytes());
    }
    return stored;
  }
}

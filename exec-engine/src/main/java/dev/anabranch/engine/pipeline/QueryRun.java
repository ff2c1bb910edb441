package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.FlowStream;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Workers;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a plan. It owns the run's memory and spill files, and frees them however it ends. */
final class QueryRun implements BatchStream {
  private final Plan plan;
  private final boolean pruning;
  private final @Nullable Profile profile;
  private final OperatorContext context;
  private final Consumer<QueryRun> onClose;
  private @Nullable BatchStream rows;
  private boolean exhausted;
  private boolean closed;

  QueryRun(
      Plan plan,
      ExecutionContext settings,
      @Nullable Profile profile,
      Workers workers,
      Consumer<QueryRun> onClose) {
    this.plan = plan;
    this.pruning = settings.pruning();
    this.profile = profile;
    this.onClose = onClose;
    this.context = settings.start(workers);
  }

  @Override
  public synchronized @Nullable Batch next() {
    if (exhausted) {
      return null;
    }
    Batch batch = null;
    try {
      batch = context.evaluation().cancellation().during(this::advance);
      exhausted = batch == null;
      return batch;
    } catch (OutOfMemoryError e) {
      throw SqlState.OUT_OF_MEMORY.error(
          e,
          "The JVM's heap is full. Give it more with -Xmx, or lower memory_limit or cache_size.");
    } finally {
      if (batch == null) {
        close();
      }
    }
  }

  private @Nullable Batch advance() {
    context.check();
    if (rows == null) {
      Operator root = new PlanCompiler(context, pruning, profile).compile(plan);
      rows = new FlowStream(root.open(), context, false);
    }
    return rows.next();
  }

  /** Any thread may call this; a reader that is waiting for a batch then gets an error. */
  @Override
  public void close() {
    context.workers().stop();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      BatchStream open = rows;
      rows = null;
      try {
        if (open != null) {
          open.close();
        }
      } finally {
        context.memory().close();
        onClose.accept(this);
        context.spill().close();
      }
    }
  }
}

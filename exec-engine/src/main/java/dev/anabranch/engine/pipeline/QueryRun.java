package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.RunState;
import dev.anabranch.engine.operator.Workers;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a plan. It owns the run's memory and spill files, and frees them however it ends. */
final class QueryRun implements BatchStream {
  private final Plan plan;
  private final ExecutionContext settings;
  private final @Nullable Profile profile;
  private final RunState.Resources resources;
  private final @Nullable IdlePlans idle;
  private final Set<QueryRun> open;
  private @Nullable CompiledPlan compiled;
  private @Nullable BatchStream rows;
  private boolean exhausted;
  private boolean closed;

  /**
   * @param idle where the plan's operators may wait for its next run
   * @param open it leaves this set when it closes
   */
  QueryRun(
      Plan plan,
      ExecutionContext settings,
      @Nullable Profile profile,
      Workers workers,
      @Nullable IdlePlans idle,
      Set<QueryRun> open) {
    this.plan = plan;
    this.settings = settings;
    this.profile = profile;
    this.idle = idle;
    this.open = open;
    this.resources = settings.start(workers);
  }

  @Override
  public synchronized @Nullable Batch next() {
    if (exhausted) {
      return null;
    }
    Batch batch = null;
    try {
      batch = resources.evaluation().cancellation().during(this::advance);
      exhausted = batch == null;
      return batch;
    } catch (OutOfMemoryError e) {
      throw SqlState.OUT_OF_MEMORY.error(
          e,
          "The JVM's heap is full. Give it more with -Xmx, or lower memory_limit or cache_size.");
    } finally {
      if (batch == null) {
        // A failure may leave operators half way through their work.
        compiled = exhausted ? compiled : null;
        close();
      }
    }
  }

  private @Nullable Batch advance() {
    resources.workers().check();
    if (rows == null) {
      CompiledPlan used = idle == null ? null : idle.take(plan);
      compiled =
          used != null && used.serves(settings)
              ? used
              : new CompiledPlan(plan, settings, resources, profile);
      rows = compiled.open(resources);
    }
    return rows.next();
  }

  /** Any thread may call this; a reader that is waiting for a batch then gets an error. */
  @Override
  public void close() {
    resources.workers().stop();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      BatchStream reading = rows;
      CompiledPlan operators = compiled;
      rows = null;
      compiled = null;
      try {
        if (reading != null) {
          reading.close();
        }
      } finally {
        resources.memory().close();
        open.remove(this);
        resources.spill().close();
      }
      // A helper may have been stopped anywhere, or may still look at the operators.
      if (idle != null && operators != null && !resources.workers().wereCalled()) {
        idle.put(plan, operators);
      }
    }
  }
}

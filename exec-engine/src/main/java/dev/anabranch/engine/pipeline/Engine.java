package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Workers;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.resource.ThreadPool;
import dev.anabranch.storage.vector.BatchStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs one connection's plans, with helpers from a pool that all connections share. */
public final class Engine implements AutoCloseable {
  private final ThreadPool pool;
  private final Set<QueryRun> runs = ConcurrentHashMap.newKeySet();

  private final IdlePlans idle = new IdlePlans();

  public Engine(ThreadPool pool) {
    this.pool = pool;
  }

  /** The plan's rows. Work starts at the first call for a batch; always close the stream. */
  public BatchStream run(Plan plan, ExecutionContext context) {
    return run(plan, context, null);
  }

  /** Also counts what each operator does. */
  public BatchStream run(Plan plan, ExecutionContext context, @Nullable Profile profile) {
    // The thread that reads the result counts as one.
    pool.allow(context.threads() - 1);
    Workers workers = new Workers(pool, context.evaluation().cancellation());
    QueryRun run =
        new QueryRun(
            plan,
            context,
            profile,
            workers,
            context.repeats() && profile == null ? idle : null,
            runs);
    runs.add(run);
    return run;
  }

  /** Stops whatever still runs, and waits for its helpers to let go. */
  @Override
  public void close() {
    runs.forEach(QueryRun::close);
  }
}

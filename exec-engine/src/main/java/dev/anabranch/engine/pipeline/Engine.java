package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Workers;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.BatchStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs plans. Its helper threads start on demand and end after a second without work. */
public final class Engine implements AutoCloseable {
  private final ThreadPoolExecutor pool;
  private final Set<QueryRun> runs = ConcurrentHashMap.newKeySet();
  private final Set<Thread> helpers = ConcurrentHashMap.newKeySet();

  /** The thread that reads a result counts as one of the {@code threads}. */
  public Engine(int threads) {
    int size = Math.max(1, threads - 1);
    pool =
        new ThreadPoolExecutor(
            size,
            size,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            this::newHelper,
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
  }

  private Thread newHelper(Runnable work) {
    Thread thread = new Thread(null, work, "anabranch-worker", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Engine.class.getClassLoader());
    helpers.removeIf(helper -> helper.getState() == Thread.State.TERMINATED);
    helpers.add(thread);
    return thread;
  }

  /** The plan's rows. Work starts at the first call for a batch; always close the stream. */
  public BatchStream run(Plan plan, ExecutionContext context) {
    return run(plan, context, null);
  }

  /** Also counts what each operator does. */
  public BatchStream run(Plan plan, ExecutionContext context, @Nullable Profile profile) {
    Workers workers = new Workers(pool, context.evaluation().cancellation());
    QueryRun run = new QueryRun(plan, context, profile, workers, runs::remove);
    runs.add(run);
    return run;
  }

  /** Stops whatever still runs, and waits for the helpers to end. */
  @Override
  public void close() {
    runs.forEach(QueryRun::close);
    pool.shutdown();
    try {
      for (Thread helper : helpers) {
        helper.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.anabranch.engine.operator;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One query's use of the thread pool. The calling thread works too, and waits only for workers that
 * have started, so a busy pool slows a query down but never deadlocks it.
 */
public final class Workers {
  private final Executor pool;
  private final Cancellation cancellation;
  private volatile boolean stopped;

  public Workers(Executor pool, Cancellation cancellation) {
    this.pool = pool;
    this.cancellation = cancellation;
  }

  /** Makes every thread of the query give up at its next batch. */
  public void stop() {
    stopped = true;
  }

  void check() {
    if (stopped) {
      throw SqlState.CANCELLED.error("The statement was stopped.");
    }
  }

  void submit(Runnable helper) {
    pool.execute(
        () ->
            cancellation.during(
                () -> {
                  helper.run();
                  return true;
                }));
  }

  /** Runs the tasks on up to {@code threads} threads. The first failure stops the whole query. */
  void run(int tasks, int threads, IntConsumer task) {
    if (tasks <= 1 || threads <= 1) {
      for (int i = 0; i < tasks; i++) {
        task.accept(i);
      }
      return;
    }
    Job job = new Job(tasks, task);
    for (int helper = 1; helper < Math.min(tasks, threads); helper++) {
      submit(job);
    }
    job.run();
    job.await();
  }

  static RuntimeException rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) failure;
  }

  /**
   * Waits uninterruptibly on a monitor that the caller holds, because running workers still use
   * what the caller is about to free. An interrupt is passed on to them, so that they end soon.
   */
  static void awaitWhile(Object monitor, BooleanSupplier busy) {
    boolean interrupted = false;
    while (busy.getAsBoolean()) {
      try {
        monitor.wait();
      } catch (InterruptedException e) {
        interrupted = true;
        Cancellation.current().interrupt();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Job implements Runnable {
    private final int tasks;
    private final IntConsumer task;
    private int next;
    private int running;
    private @Nullable Throwable failure;

    Job(int tasks, IntConsumer task) {
      this.tasks = tasks;
      this.task = task;
    }

    @Override
    public void run() {
      for (int index = claim(); index >= 0; index = claim()) {
        try {
          task.accept(index);
          finish(null);
        } catch (RuntimeException | Error e) {
          finish(e);
        }
      }
    }

    private synchronized int claim() {
      if (next == tasks || failure != null) {
        return -1;
      }
      running++;
      return next++;
    }

    private synchronized void finish(@Nullable Throwable error) {
      if (error != null && failure == null) {
        failure = error;
        stop();
      }
      running--;
      notifyAll();
    }

    synchronized void await() {
      awaitWhile(this, () -> running > 0);
      if (failure != null) {
        throw rethrow(failure);
      }
    }
  }
}

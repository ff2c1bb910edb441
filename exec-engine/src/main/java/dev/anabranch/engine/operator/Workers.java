package dev.anabranch.engine.operator;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.ThreadPool;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One query's use of the thread pool. The calling thread works too, and waits only for workers that
 * have started, so a busy pool slows a query down but never deadlocks it. While other queries wait
 * for the pool, a worker goes to the end of its queue after a time slice.
 */
public final class Workers {
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** A task that one thread can leave and another go on with. */
  interface Pausable {
    /** Returns false if it has paused, which it may do wherever {@code sliceIsOver} says so. */
    boolean run(int index, BooleanSupplier sliceIsOver);
  }

  private final ThreadPool pool;
  private final Cancellation cancellation;
  private volatile boolean stopped;
  private volatile boolean called;

  public Workers(ThreadPool pool, Cancellation cancellation) {
    this.pool = pool;
    this.cancellation = cancellation;
  }

  /** Makes every thread of the query give up at its next batch. */
  public void stop() {
    stopped = true;
  }

  /** Whether any work was handed to another thread. */
  public boolean wereCalled() {
    return called;
  }

  /** Fails if the statement was cancelled, or has failed on another thread. */
  public void check() {
    cancellation.check();
    if (stopped) {
      throw SqlState.CANCELLED.error("The statement was stopped.");
    }
  }

  void submit(Runnable helper) {
    called = true;
    pool.execute(
        () ->
            cancellation.during(
                () -> {
                  helper.run();
                  return true;
                }));
  }

  /** Begins a helper's time slice. */
  BooleanSupplier startSlice() {
    long start = System.nanoTime();
    return () -> pool.hasBacklog() && System.nanoTime() - start > SLICE_NANOS;
  }

  /** Runs the tasks on up to {@code threads} threads. The first failure stops the whole query. */
  void run(int tasks, int threads, IntConsumer task) {
    runPausable(
        tasks,
        threads,
        (index, sliceIsOver) -> {
          task.accept(index);
          return true;
        });
  }

  void runPausable(int tasks, int threads, Pausable task) {
    if (tasks <= 1 || threads <= 1) {
      for (int i = 0; i < tasks; i++) {
        task.run(i, () -> false);
      }
      return;
    }
    Job job = new Job(tasks, task);
    for (int helper = 1; helper < Math.min(tasks, threads); helper++) {
      submit(job::help);
    }
    do {
      job.work(() -> false);
    } while (!job.await());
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

  private final class Job {
    private final int tasks;
    private final Pausable task;
    private final Queue<Integer> paused = new ArrayDeque<>();
    private int next;
    private int running;
    private @Nullable Throwable failure;

    Job(int tasks, Pausable task) {
      this.tasks = tasks;
      this.task = task;
    }

    void help() {
      if (!work(startSlice())) {
        submit(this::help);
      }
    }

    /** Returns false if the slice ended before the tasks did. */
    boolean work(BooleanSupplier sliceIsOver) {
      for (int index = claim(); index >= 0; index = claim()) {
        boolean done = true;
        Throwable error = null;
        try {
          done = task.run(index, sliceIsOver);
        } catch (RuntimeException | Error e) {
          error = e;
        }
        leave(index, done, error);
        if (!done || sliceIsOver.getAsBoolean()) {
          return false;
        }
      }
      return true;
    }

    private synchronized int claim() {
      if (!hasUnclaimed()) {
        return -1;
      }
      running++;
      return paused.isEmpty() ? next++ : paused.remove();
    }

    private boolean hasUnclaimed() {
      return failure == null && (next < tasks || !paused.isEmpty());
    }

    private synchronized void leave(int index, boolean done, @Nullable Throwable error) {
      running--;
      notifyAll();
      if (error != null && failure == null) {
        failure = error;
        stop();
      }
      if (!done) {
        paused.add(index);
      }
    }

    /** Returns false when a helper has paused a task, which the caller is to go on with. */
    synchronized boolean await() {
      awaitWhile(this, () -> running > 0 && !hasUnclaimed());
      if (failure != null) {
        throw rethrow(failure);
      }
      return !hasUnclaimed();
    }
  }
}

package dev.anabranch.storage.resource;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool that runs tasks in order of arrival. Unlike a {@code ThreadPoolExecutor} with a
 * queue, it starts a thread only when none is idle.
 *
 * <p>Never wait for a task that has not started: run it yourself. Then a full pool slows its users
 * down, but cannot deadlock them.
 */
public final class ThreadPool implements Executor, AutoCloseable {
  /** Has no threads, for work that never asks for any. */
  public static final ThreadPool NONE = new ThreadPool("none", 0);

  private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

  private final String name;
  private final Queue<Runnable> queue = new ArrayDeque<>();
  private final List<Thread> threads = new ArrayList<>();
  private volatile int limit;
  private int live;
  private int busy;
  private boolean closed;
  private volatile boolean backlog;

  public ThreadPool(String name, int limit) {
    this.name = name;
    this.limit = limit;
  }

  /** Raises the limit, if it is lower. */
  public void allow(int threads) {
    if (threads > limit) {
      synchronized (this) {
        limit = Math.max(limit, threads);
      }
    }
  }

  /** Whether a task is waiting for a thread: the cue for a long one to go to the queue's end. */
  public boolean hasBacklog() {
    return backlog;
  }

  /** A closed pool drops the task. */
  @Override
  public synchronized void execute(Runnable task) {
    if (closed) {
      return;
    }
    if (busy + queue.size() >= live && live < limit) {
      startThread();
    }
    queue.add(Caller.current().owning(task));
    noteBacklog();
    notify();
  }

  /** Takes the task only if a thread can start on it at once. It then runs, even past a close. */
  public synchronized boolean tryExecute(Runnable task) {
    if (closed || busy + queue.size() >= limit) {
      return false;
    }
    execute(task);
    return true;
  }

  private void startThread() {
    Thread thread = DaemonThreads.create(name, this::work);
    thread.start();
    live++;
    threads.removeIf(other -> !other.isAlive());
    threads.add(thread);
  }

  private void noteBacklog() {
    backlog = busy + queue.size() > live;
  }

  private void work() {
    while (runNext()) {
      // An interrupt that was meant for one task must not reach the next.
      Thread.interrupted();
    }
  }

  /** A method of its own, so that an idle thread does not keep its last task reachable. */
  private boolean runNext() {
    Runnable task = take();
    if (task == null) {
      return false;
    }
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    } finally {
      finish();
    }
    return true;
  }

  /** Null tells the thread to end. */
  private synchronized @Nullable Runnable take() {
    long deadline = System.nanoTime() + KEEP_ALIVE.toNanos();
    while (queue.isEmpty()) {
      long left = deadline - System.nanoTime();
      if (closed || left <= 0) {
        live--;
        return null;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException ignored) {
        // Only a close or idleness ends a thread.
      }
    }
    busy++;
    return queue.remove();
  }

  private synchronized void finish() {
    busy--;
    noteBacklog();
  }

  /** The threads finish what is queued, and end. */
  @Override
  public void close() {
    List<Thread> ending;
    synchronized (this) {
      closed = true;
      ending = List.copyOf(threads);
      notifyAll();
    }
    DaemonThreads.join(ending);
  }
}

package dev.anabranch.storage.object;

import dev.anabranch.storage.resource.ThreadPool;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one scan, listing or vacuum on the {@link IoPool}. After each request its thread
 * goes to the pool's next user, so users are served round-robin however much each has queued.
 */
public final class IoQueue implements AutoCloseable {
  private static final int AT_ONCE = 16;

  private final ThreadPool threads;
  private final Queue<RunnableFuture<?>> waiting = new ArrayDeque<>();
  private final Set<RunnableFuture<?>> running = new HashSet<>();
  private int turns;
  private boolean closed;

  IoQueue(ThreadPool threads) {
    this.threads = threads;
  }

  /**
   * A full pool may never come to the request, so whoever waits for it must be ready to {@code run}
   * it. That does nothing if another thread has begun it.
   */
  public synchronized <T extends @Nullable Object> RunnableFuture<T> submit(Callable<T> request) {
    FutureTask<T> task = new FutureTask<>(request);
    if (closed) {
      task.cancel(false);
    } else {
      waiting.add(task);
      askForTurn();
    }
    return task;
  }

  private void askForTurn() {
    if (turns < AT_ONCE && turns - running.size() < waiting.size()) {
      threads.execute(this::takeTurn);
      turns++;
    }
  }

  private void takeTurn() {
    RunnableFuture<?> task;
    synchronized (this) {
      task = waiting.poll();
      if (task == null) {
        turns--;
        return;
      }
      running.add(task);
    }
    task.run();
    synchronized (this) {
      running.remove(task);
      turns--;
      askForTurn();
    }
  }

  /** Whether requests are waiting because the pool has no thread for them. */
  public synchronized boolean isStarved() {
    return turns > running.size() && threads.hasBacklog();
  }

  /** Drops the requests that have not begun, and interrupts those on the pool's threads. */
  @Override
  public synchronized void close() {
    closed = true;
    waiting.forEach(task -> task.cancel(false));
    waiting.clear();
    running.forEach(task -> task.cancel(true));
  }
}

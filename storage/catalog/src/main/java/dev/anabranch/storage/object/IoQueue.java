package dev.anabranch.storage.object;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.ThreadPool;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;

/**
 * The requests of one scan, listing or vacuum on the {@link IoPool}. After each request its thread
 * goes to the pool's next user, so users are served round-robin however much each has queued.
 */
public final class IoQueue implements AutoCloseable {
  private static final int AT_ONCE = 16;

  /** How long a request waits for a full pool before the thread that needs it makes it. */
  private static final Duration PATIENCE = Duration.ofMillis(20);

  private final ThreadPool threads;
  private final Queue<IoRequest<?>> waiting = new ArrayDeque<>();
  private final Set<IoRequest<?>> running = new HashSet<>();
  private int turns;
  private boolean closed;

  IoQueue(ThreadPool threads) {
    this.threads = threads;
  }

  public synchronized <T> IoRequest<T> submit(Callable<T> request) {
    IoRequest<T> task = new IoRequest<>(request);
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
    IoRequest<?> task;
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

  /** The answer; empty if the request failed or was dropped. Only the wait is cancelled. */
  public <T> Optional<T> await(IoRequest<T> request, Cancellation cancellation) {
    while (!cancellation.awaitDone(request.ended(), PATIENCE)) {
      if (isStarved()) {
        request.run();
      }
    }
    try {
      return Optional.of(request.get());
    } catch (ExecutionException | CancellationException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new IllegalStateException("A request that has ended is not waited for", e);
    }
  }

  private synchronized boolean isStarved() {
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

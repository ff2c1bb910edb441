package dev.anabranch.storage.error;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A fair, reentrant lock whose waiters a {@link Cancellation} can wake, unlike the JDK's. */
public final class CancellableLock {
  private record Waiter(Thread thread, CompletableFuture<Boolean> granted) {}

  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private @Nullable Thread owner;
  private int holds;

  /** Takes a free lock even for a statement that has been stopped. */
  public void lock(Cancellation cancellation) {
    Waiter waiter;
    synchronized (this) {
      Thread thread = Thread.currentThread();
      if (owner == null || owner == thread) {
        owner = thread;
        holds++;
        return;
      }
      waiter = new Waiter(thread, new CompletableFuture<>());
      waiters.add(waiter);
    }
    try {
      cancellation.await(waiter.granted());
    } catch (RuntimeException | Error e) {
      leave(waiter);
      throw e;
    }
  }

  /** The lock may have been handed to the waiter just as it gave up. It then hands it on. */
  private synchronized void leave(Waiter waiter) {
    if (!waiters.remove(waiter)) {
      unlock();
    }
  }

  public synchronized void unlock() {
    if (owner != Thread.currentThread()) {
      throw new IllegalMonitorStateException();
    }
    if (--holds == 0) {
      Waiter next = waiters.poll();
      owner = next == null ? null : next.thread();
      if (next != null) {
        holds = 1;
        next.granted().complete(true);
      }
    }
  }
}

package dev.anabranch.storage.resource;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** Makes the driver's threads, and waits for them to end. */
public final class DaemonThreads {
  /** A request that hangs must not hold up a close. Its thread ends when the request does. */
  public static final Duration PATIENCE = Duration.ofMillis(500);

  private DaemonThreads() {}

  /** A pooled thread serves other callers too, so it inherits no thread-locals or class loader. */
  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);

    thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
    return thread;
  }

  /** Waits briefly for threads that were told to end. The caller may be one of them. */
  static void join(Collection<Thread> threads) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (Thread thread : threads) {
        if (!thread.equals(Thread.currentThread())) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.anabranch.jdbc.tool;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Limits how long a client may keep the current thread waiting on its socket. The JDK's server
 * reads and writes an interruptible channel, so an interrupt closes the connection. Work between
 * those waits has no limit, and is never interrupted: it may be a commit.
 */
final class ClientDeadline {
  private final Thread thread = Thread.currentThread();
  private final ScheduledExecutorService timer;
  private final Duration patience;
  private @Nullable Future<?> alarm;
  private long waits;

  ClientDeadline(ScheduledExecutorService timer, Duration patience) {
    this.timer = timer;
    this.patience = patience;
  }

  synchronized void start() {
    long wait = ++waits;
    alarm = timer.schedule(() -> expire(wait), patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private synchronized void expire(long wait) {
    if (alarm != null && wait == waits) {
      thread.interrupt();
    }
  }

  /** Also clears an interrupt that came just too late to end the wait. */
  synchronized void stop() {
    if (alarm != null) {
      alarm.cancel(false);
      alarm = null;
    }
    Thread.interrupted();
  }
}

package dev.anabranch.storage.error;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Schedules time-outs. All share one thread, which lives only while one is pending. */
final class Alarms {
  private static @Nullable ScheduledThreadPoolExecutor timer;
  private static int set;

  private Alarms() {}

  static synchronized Cancellation.Registration set(long nanos, Runnable ring) {
    if (timer == null) {
      timer = new ScheduledThreadPoolExecutor(1, Alarms::newThread);
      timer.setRemoveOnCancelPolicy(true);
    }
    Future<?> alarm = timer.schedule(ring, nanos, TimeUnit.NANOSECONDS);
    set++;
    AtomicBoolean cleared = new AtomicBoolean();
    return () -> {
      if (!cleared.getAndSet(true)) {
        clear(alarm);
      }
    };
  }

  private static synchronized void clear(Future<?> alarm) {
    alarm.cancel(false);
    if (--set == 0 && timer != null) {
      timer.shutdown();
      timer = null;
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "anabranch-time-out");
    thread.setDaemon(true);
    return thread;
  }
}

package dev.anabranch.storage.retry;

import dev.anabranch.storage.error.Cancellation;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Exponential back-off with full jitter, which spreads out writers that got in each other's way.
 */
public final class Backoff {
  private static final int MOST_DOUBLINGS = 7;

  private Backoff() {}

  /** Waits a random time that grows with the failures so far: nothing at 0, at most 128 ms. */
  public static void pause(int failures, Cancellation cancellation) {
    if (failures > 0) {
      long limit = TimeUnit.MILLISECONDS.toNanos(1L << Math.min(failures, MOST_DOUBLINGS));
      cancellation.sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(limit)));
    }
  }
}

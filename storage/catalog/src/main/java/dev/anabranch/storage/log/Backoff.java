package dev.anabranch.storage.log;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Spreads out the retries of writers that got in each other's way. */
public final class Backoff {
  private static final int MOST_DOUBLINGS = 7;

  private Backoff() {}

  /** Waits a random time that grows with the failures so far: nothing at 0, at most 128 ms. */
  public static void pause(int failures) {
    if (failures > 0) {
      long limit = TimeUnit.MILLISECONDS.toNanos(1L << Math.min(failures, MOST_DOUBLINGS));
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(limit));
    }
  }
}

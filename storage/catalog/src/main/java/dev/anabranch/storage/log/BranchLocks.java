package dev.anabranch.storage.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets the threads of one JVM take turns at something that they would otherwise race for. This
 * saves wasted work and starvation. Nothing's correctness rests on it.
 */
public final class BranchLocks {
  private static final long CANCELLATION_CHECK_MILLIS = 50;
  private static final Cache<List<String>, ReentrantLock> LOCKS =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  private BranchLocks() {}

  public static <T> T take(List<String> subject, Cancellation cancellation, Supplier<T> work) {
    ReentrantLock lock = LOCKS.get(subject, key -> new ReentrantLock(true));
    try {
      while (!lock.tryLock(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "The thread was interrupted. Nothing was committed.");
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }
}

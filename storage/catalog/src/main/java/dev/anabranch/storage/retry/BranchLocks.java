package dev.anabranch.storage.retry;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.storage.error.CancellableLock;
import dev.anabranch.storage.error.Cancellation;
import java.util.List;
import java.util.function.Supplier;

/**
 * Locks that queue this JVM's writers to one branch or one log. They only prevent wasted retries
 * and starvation: correctness rests on the compare-and-swap, as it must between processes.
 */
public final class BranchLocks {
  private static final Cache<List<String>, CancellableLock> LOCKS =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  private BranchLocks() {}

  public static <T> T take(List<String> subject, Cancellation cancellation, Supplier<T> work) {
    CancellableLock lock = LOCKS.get(subject, key -> new CancellableLock());
    lock.lock(cancellation);
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }
}

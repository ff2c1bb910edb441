package dev.anabranch.storage.version;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.retry.BranchLocks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Holds this JVM's writers to a branch back, while one that keeps losing races prepares its commit.
 * Until somebody needs that, no commit takes a lock.
 */
final class BranchHolds {
  private static final Map<List<String>, Thread> HOLDERS = new ConcurrentHashMap<>();

  private final List<String> subject;
  private final Thread thread = Thread.currentThread();

  /** For one commit of the calling thread. {@code identity} names the log in this JVM. */
  BranchHolds(String identity, String branch) {
    this.subject = List.of(identity, branch);
  }

  /** Any thread may ask. */
  boolean isHeldByAnother() {
    Thread holder = HOLDERS.isEmpty() ? null : HOLDERS.get(subject);
    return holder != null && !holder.equals(thread);
  }

  <T> T holding(Cancellation cancellation, Supplier<T> work) {
    return inTurn(
        cancellation,
        () -> {
          boolean outermost = HOLDERS.putIfAbsent(subject, thread) == null;
          try {
            return work.get();
          } finally {
            if (outermost) {
              HOLDERS.remove(subject);
            }
          }
        });
  }

  /** Runs the work after the holders that came before, and before those that come later. */
  <T> T inTurn(Cancellation cancellation, Supplier<T> work) {
    return BranchLocks.take(subject, cancellation, work);
  }
}

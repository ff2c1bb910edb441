package dev.anabranch.database.lock;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All the locks of one database. Requests are granted in the order in which they came, and one that
 * would close a circle of waits fails at once with {@code 40P01}. Thread-safe.
 */
public final class LockTable {
  /** How a request ended, from the best to the worst. */
  public enum Outcome {
    /** The owner had it already. */
    HELD,
    TAKEN,
    /** It was taken after a wait, so its last holder may have changed the row. */
    WAITED,
    /** Somebody holds it, and the request was not to wait. */
    BUSY
  }

  /** One connection's locks, oldest first. */
  public static final class Owner {
    private final List<Grant> held = new ArrayList<>();
    private @Nullable Grant awaited;
  }

  private static final class Grant {
    final Owner owner;
    final LockRequest request;
    final CompletableFuture<Boolean> granted = new CompletableFuture<>();

    Grant(Owner owner, LockRequest request) {
      this.owner = owner;
      this.request = request;
    }
  }

  /** For each target, those who hold it and those who wait, in the order in which they asked. */
  private final Map<Lockable, List<Grant>> queues = new HashMap<>();

  private volatile boolean used;

  /** Whether any transaction has ever kept a lock. Until one has, nobody needs to ask for any. */
  public boolean isUsed() {
    return used;
  }

  public void markUsed() {
    used = true;
  }

  /** A {@code timeout} of zero never expires. */
  public Outcome acquire(
      Owner owner, LockRequest request, Duration timeout, Cancellation cancellation) {
    Grant grant = new Grant(owner, request);
    synchronized (this) {
      List<Grant> queue = queues.computeIfAbsent(request.target(), first -> new ArrayList<>(2));
      for (Grant other : queue) {
        if (other.owner == owner && other.request.mode().covers(request.mode())) {
          return Outcome.HELD;
        }
      }
      if (blockersOf(grant).isEmpty()) {
        queue.add(grant);
        give(grant);
        return Outcome.TAKEN;
      } else if (request.waiting() != Locking.Wait.WAIT) {
        return Outcome.BUSY;
      } else if (waitsFor(grant, owner, new HashSet<>())) {
        throw SqlState.DEADLOCK.error(
            "Deadlock: this transaction needs %s, which is locked by one that waits for it. Roll back, and run it again.",
            request.target());
      }
      queue.add(grant);
      owner.awaited = grant;
    }
    await(grant, timeout, cancellation);
    return Outcome.WAITED;
  }

  private void await(Grant grant, Duration timeout, Cancellation cancellation) {
    try {
      if (timeout.isZero()) {
        cancellation.await(grant.granted);
      } else if (!cancellation.awaitDone(grant.granted, timeout)) {
        throw SqlState.LOCK_NOT_AVAILABLE.error(
            "Another transaction kept %s locked for longer than the lock_timeout of %d ms.",
            grant.request.target(), timeout.toMillis());
      }
    } finally {
      synchronized (this) {
        if (!grant.granted.isDone()) {
          grant.owner.awaited = null;
          remove(grant);
        }
      }
    }
  }

  /** Whether the request would be granted at once. */
  public synchronized boolean isFree(Owner owner, LockRequest request) {
    return !queues.containsKey(request.target()) || blockersOf(new Grant(owner, request)).isEmpty();
  }

  /** A holder that asks for more goes before those who wait, since they may be waiting for it. */
  private List<Owner> blockersOf(Grant grant) {
    List<Grant> queue = requireNonNull(queues.get(grant.request.target()));
    boolean earlierWaitersCount = true;
    for (Grant other : queue) {
      earlierWaitersCount &= other == grant || other.owner != grant.owner;
    }
    List<Owner> blockers = new ArrayList<>(0);
    for (Grant other : queue) {
      earlierWaitersCount &= other != grant;
      if (other.owner != grant.owner
          && (earlierWaitersCount || other.granted.isDone())
          && other.request.mode().conflictsWith(grant.request.mode())) {
        blockers.add(other.owner);
      }
    }
    return blockers;
  }

  private boolean waitsFor(Grant grant, Owner wanted, Set<Owner> visited) {
    for (Owner blocker : blockersOf(grant)) {
      Grant next = blocker.awaited;
      if (blocker == wanted
          || (next != null && visited.add(blocker) && waitsFor(next, wanted, visited))) {
        return true;
      }
    }
    return false;
  }

  private static void give(Grant grant) {
    grant.owner.held.add(grant);
    grant.owner.awaited = null;
    grant.granted.complete(true);
  }

  private void remove(Grant grant) {
    List<Grant> queue = requireNonNull(queues.get(grant.request.target()));
    queue.remove(grant);
    if (queue.isEmpty()) {
      queues.remove(grant.request.target());
    }
    for (Grant next : queue) {
      if (!next.granted.isDone() && blockersOf(next).isEmpty()) {
        give(next);
      }
    }
  }

  /** How many locks the owner holds, which is also a mark for {@link #releaseFrom}. */
  public int count(Owner owner) {
    if (!used) {
      return 0;
    }
    synchronized (this) {
      return owner.held.size();
    }
  }

  /** Releases the locks that the owner took since the mark. */
  public void releaseFrom(Owner owner, int mark) {
    if (!used) {
      return;
    }
    synchronized (this) {
      while (owner.held.size() > mark) {
        remove(owner.held.remove(owner.held.size() - 1));
      }
    }
  }
}

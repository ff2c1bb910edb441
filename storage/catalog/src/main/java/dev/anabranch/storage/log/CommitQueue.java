package dev.anabranch.storage.log;

import dev.anabranch.storage.error.AnabranchException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. A thread queues its change and, if nobody else leads, becomes the leader: it takes
 * all that wait, decides each against the state that the ones before have left, and writes one
 * record. Any running thread may lead next, so nobody waits for a parked one to be scheduled.
 *
 * <p>A leader serves one round. If its number is lost, or the leader is stopped, the changes go
 * back to the queue, where each one's own thread may still withdraw it.
 */
final class CommitQueue {
  /** In memory a round is over sooner than a thread could be parked and woken. */
  private static final long SPIN_NANOS = 40_000;

  private final LogReader reader;
  private final LogWriter writer;
  private final boolean spins;
  private final AtomicReference<@Nullable Thread> leader = new AtomicReference<>();

  /** Its own lock. */
  private final Deque<QueuedChange<?>> waiting = new ArrayDeque<>();

  CommitQueue(LogReader reader, LogWriter writer, boolean inMemory) {
    this.reader = reader;
    this.writer = writer;
    this.spins = inMemory && Runtime.getRuntime().availableProcessors() > 1;
  }

  /** The result of the decision that counts, or its failure. */
  <T> T submit(QueuedChange<T> change) {
    if (Thread.currentThread().equals(leader.get())) {
      throw new IllegalStateException("A change cannot be decided by making another");
    }
    serve(change);
    // A refusal, or nothing to do, may rest on a state that was already out of date.
    if (change.isProvisional() && !change.restsOn(reader.latest())) {
      change.reopen();
      serve(change);
    }
    return change.outcome();
  }

  private void serve(QueuedChange<?> change) {
    change.cancellation().check();
    synchronized (waiting) {
      waiting.add(change);
    }
    try {
      while (!change.isDone()) {
        AnabranchException stop = change.noticeStop();
        if (stop != null && withdraw(change)) {
          throw stop;
        }
        if (stop == null && leader.compareAndSet(null, Thread.currentThread())) {
          lead(change);
        } else if (stop != null || !spin(change)) {
          change.park(() -> stop == null ? leader.get() == null : isWaiting(change));
        }
      }
    } finally {
      change.restoreInterrupt();
      wakeNextLeader();
    }
  }

  private boolean isWaiting(QueuedChange<?> change) {
    synchronized (waiting) {
      return waiting.contains(change);
    }
  }

  private boolean withdraw(QueuedChange<?> change) {
    synchronized (waiting) {
      return waiting.remove(change);
    }
  }

  /** Whether the change was served, or the lead came free, within a moment. */
  private boolean spin(QueuedChange<?> change) {
    for (long start = System.nanoTime(); spins && System.nanoTime() - start < SPIN_NANOS; ) {
      if (change.isDone() || leader.get() == null) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }

  private void wakeNextLeader() {
    QueuedChange<?> next;
    synchronized (waiting) {
      next = leader.get() == null ? waiting.peek() : null;
    }
    if (next != null) {
      next.wake();
    }
  }

  private void lead(QueuedChange<?> own) {
    List<QueuedChange<?>> round = new ArrayList<>();
    try {
      if (!own.isDone()) {
        // No change is taken yet, so while this waits for the store each can still be withdrawn.
        RecordDraft draft = writer.begin(own.cancellation());
        synchronized (waiting) {
          round.addAll(waiting);
          waiting.clear();
        }
        new CommitRound(writer, draft).run(round);
      }
    } catch (RuntimeException | Error e) {
      // A round settles what it has sent, so this failure is the leader's alone.
      round.remove(own);
      withdraw(own);
      throw e;
    } finally {
      writer.end();
      // The next leader may take this thread's change, and cannot see its interrupt.
      own.noticeStop();
      requeue(round);
      leader.set(null);
      round.forEach(QueuedChange::wake);
    }
  }

  private void requeue(List<QueuedChange<?>> round) {
    for (int i = round.size() - 1; i >= 0; i--) {
      if (!round.get(i).publishIfSettled()) {
        synchronized (waiting) {
          waiting.addFirst(round.get(i));
        }
      }
    }
  }
}

package dev.anabranch.storage.log;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.retry.CommitLoop;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A change in the {@link CommitQueue}. The leader that has taken it writes its outcome, and its own
 * thread reads that once it {@link #isDone}.
 */
final class QueuedChange<T> {
  private final Cancellation cancellation;
  private final boolean goesFirst;
  private final Function<RecordDraft, T> decision;
  private final Thread thread = Thread.currentThread();

  private @Nullable T result;
  private @Nullable Throwable failure;
  private @Nullable LogState provisionalOn;
  private boolean settled;
  private int losses;
  private volatile boolean done;

  private boolean interrupted;
  private volatile @Nullable AnabranchException stop;
  private volatile boolean parked;

  QueuedChange(Cancellation cancellation, boolean goesFirst, Function<RecordDraft, T> decision) {
    this.cancellation = cancellation;
    this.goesFirst = goesFirst;
    this.decision = decision;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Whether no entry may come before it in its record. */
  boolean goesFirst() {
    return goesFirst;
  }

  // The leader's side.

  /** Returns the decision's failure, if it has one. */
  @Nullable Throwable decide(RecordDraft draft) {
    failure = null;
    try {
      result = cancellation.during(() -> decision.apply(draft));
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    return failure;
  }

  /** Why the statement is to stop, if it is. */
  @Nullable AnabranchException findStop() {
    try {
      cancellation.check();
      return stop;
    } catch (AnabranchException e) {
      return e;
    }
  }

  void noteLoss(String reason) {
    CommitLoop.noteRetry(cancellation, ++losses, reason);
  }

  /** The decision stands. */
  void settle() {
    settled = true;
  }

  /** The decision stands, if the state that it was made on is the newest. */
  void settleProvisionally(LogState state) {
    provisionalOn = state;
    settle();
  }

  /** Its entry is durable. See {@link CommitLoop#publish} on aborts. */
  void land() {
    settle();
    if (cancellation.aborted()) {
      failure = CommitLoop.reported(CommitLoop.abortedMeanwhile());
    }
  }

  void fail(Throwable cause) {
    failure = cause;
    settle();
  }

  /** Hands the outcome to the change's own thread, if there is one by now. */
  boolean publishIfSettled() {
    boolean ready = settled;
    if (ready) {
      done = true;
    }
    return ready;
  }

  void wake() {
    if (parked) {
      LockSupport.unpark(thread);
    }
  }

  // Its own thread's side.

  boolean isDone() {
    return done;
  }

  /** Holds an interrupt back until {@link #restoreInterrupt}, since it would end every wait. */
  @Nullable AnabranchException noticeStop() {
    stop = findStop();
    if (Thread.interrupted()) {
      interrupted = true;
      if (stop == null && cancellation != Cancellation.NEVER) {
        // It has come since the check.
        thread.interrupt();
        return noticeStop();
      }
    }
    return stop;
  }

  void restoreInterrupt() {
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** Waits to be woken or stopped. It looks once more after it has told leaders that it waits. */
  void park(BooleanSupplier canGoOn) {
    parked = true;
    try (Cancellation.Registration ignored =
        stop == null ? cancellation.onCancel(this::wake) : () -> {}) {
      if (!done && !canGoOn.getAsBoolean()) {
        LockSupport.park(this);
      }
    } finally {
      parked = false;
    }
  }

  boolean isProvisional() {
    return provisionalOn != null;
  }

  boolean restsOn(LogState state) {
    return provisionalOn != null && provisionalOn.number() == state.number();
  }

  void reopen() {
    provisionalOn = null;
    settled = false;
    done = false;
  }

  T outcome() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    return Objects.requireNonNull(result);
  }
}

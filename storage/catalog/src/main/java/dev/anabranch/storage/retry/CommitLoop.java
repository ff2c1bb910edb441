package dev.anabranch.storage.retry;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.monitor.EventLog;
import java.util.function.Supplier;

/**
 * The retry loop of optimistic concurrency, which all commits use. An attempt reads the latest
 * state, prepares a change to it, and {@linkplain #publish publishes} that with a compare-and-swap.
 * The loop backs off, checks for cancellation, and counts and logs the retries.
 *
 * <p>Loops nest, so that a lost race repeats only the work that it invalidated: a statement runs
 * again if a vacuum overtook it, and a commit is prepared again if its branch has moved. Below them
 * the log's queue makes a log record again if another process took its number.
 */
public final class CommitLoop {
  /** One try, from the latest state. */
  public interface Attempt<T> {
    /** Attempts are numbered from 1. */
    CommitOutcome<T> make(int number);
  }

  private CommitLoop() {}

  /** Makes attempts until one is done. To give up, an attempt throws. */
  public static <T> T run(Cancellation cancellation, Attempt<T> attempt) {
    for (int number = 1; ; number++) {
      cancellation.check();
      CommitOutcome<T> outcome = attempt.make(number);
      if (outcome instanceof CommitOutcome.Done<T> done) {
        return done.value();
      }
      if (outcome instanceof CommitOutcome.Unknown<T> unknown) {
        throw reported(unknown.failure());
      }
      noteRetry(cancellation, number, ((CommitOutcome.Retry<T>) outcome).reason());
      // Most races are lost only once, so the first retry does not wait.
      Backoff.pause(number - 1, cancellation);
    }
  }

  /** {@linkplain #publish Publishes} a change that needs no preparing, and is not repeated. */
  public static <T> T once(Cancellation cancellation, Supplier<T> change) {
    return run(
        cancellation,
        number -> publish(cancellation, () -> new CommitOutcome.Done<>(change.get())));
  }

  public static void noteRetry(Cancellation cancellation, int lost, String reason) {
    cancellation.progress().addRetry();
    EventLog.RETRIES.log(() -> "Retrying after attempt " + lost + ": " + reason);
  }

  /**
   * Runs an attempt's compare-and-swap, the point of no return. A statement that is cancelled
   * before this point has changed nothing. After it, cancels, time-outs and interrupts are ignored,
   * since {@code 57014} would wrongly tell the caller that nothing was committed.
   */
  public static <T> CommitOutcome<T> publish(
      Cancellation cancellation, Supplier<CommitOutcome<T>> swap) {
    cancellation.check();
    CommitOutcome<T> outcome = Cancellation.NEVER.during(swap);
    // Connection.abort does not wait for the store. An abort before the check above sent nothing,
    // and one after this check follows the commit. One in between may have returned before the
    // commit landed, so the outcome is reported as unknown and not as a success.
    return outcome instanceof CommitOutcome.Done && cancellation.aborted()
        ? new CommitOutcome.Unknown<>(abortedMeanwhile())
        : outcome;
  }

  public static AnabranchException abortedMeanwhile() {
    return SqlState.OUTCOME_UNKNOWN.error(
        "The connection was aborted while a change was on its way, and the change may have"
            + " taken effect. Look at SHOW LOG before running it again.");
  }

  public static AnabranchException reported(AnabranchException unknown) {
    EventLog.COMMITS.log(() -> "The outcome of a commit is unknown (40003)");
    return unknown;
  }
}

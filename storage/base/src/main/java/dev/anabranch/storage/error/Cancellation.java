package dev.anabranch.storage.error;

import java.time.Duration;

/** Lets any thread stop a statement. Long loops call {@link #check} about once a batch. */
public final class Cancellation {
  private final Duration timeout;
  private final long startNanos = System.nanoTime();
  private final Progress progress = new Progress();
  private volatile boolean cancelled;

  public Cancellation() {
    this(Duration.ZERO);
  }

  /** A zero {@code timeout} never expires. */
  public Cancellation(Duration timeout) {
    this.timeout = timeout;
  }

  /** How far the statement has got, which tells whether to wait or to stop it. */
  public Progress progress() {
    return progress;
  }

  public void cancel() {
    cancelled = true;
  }

  public boolean timedOut() {
    return !timeout.isZero() && System.nanoTime() - startNanos > timeout.toNanos();
  }

  public void check() {
    if (cancelled) {
      throw SqlState.CANCELLED.error("The statement was cancelled.");
    }
    if (timedOut()) {
      throw SqlState.CANCELLED.error(
          "The statement ran past its time-out of %d s.", timeout.toSeconds());
    }
  }
}

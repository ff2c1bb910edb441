package dev.anabranch.storage.error;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets any thread stop a statement. Long loops call {@link #check} about once a batch. */
public final class Cancellation {
  private static final Cancellation NEVER = new Cancellation();
  private static final ThreadLocal<@Nullable Cancellation> CURRENT = new ThreadLocal<>();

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

  /**
   * That of the statement which this thread works for, if any. It is for code too general to be
   * handed one: walks over trees, comparators, hash tables.
   */
  public static Cancellation current() {
    return Objects.requireNonNullElse(CURRENT.get(), NEVER);
  }

  /** Runs {@code work} with this as the thread's {@link #current} one. */
  public <T extends @Nullable Object> T during(Supplier<T> work) {
    Cancellation outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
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

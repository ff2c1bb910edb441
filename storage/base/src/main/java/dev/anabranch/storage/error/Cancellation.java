package dev.anabranch.storage.error;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops a statement: on {@link #cancel} from any thread, at its time-out, or when its thread is
 * interrupted. Each fails it with {@code 57014}, and an interrupt's flag stays set.
 *
 * <p>Code that computes calls {@link #check} about once a batch. Code that waits does so through
 * {@link #await} or {@link #sleep}, or has {@link #onCancel} wake it. Nothing polls.
 */
public final class Cancellation {
  /** For work that must run to its end. It ignores both {@link #cancel} and interrupts. */
  public static final Cancellation NEVER = new Cancellation();

  private static final ThreadLocal<@Nullable Cancellation> CURRENT = new ThreadLocal<>();
  private static final long FOREVER = Long.MAX_VALUE;

  private enum Cause {
    CANCEL,
    INTERRUPT,
    ABORT
  }

  /** Closing it takes a listener off. A listener that has begun to run may still finish. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  private final Duration ownTimeout;
  private volatile Duration timeout;
  private final long createdNanos = System.nanoTime();
  private volatile long startNanos = createdNanos;
  private final Progress progress = new Progress();
  private final List<Runnable> listeners = new ArrayList<>();
  private volatile @Nullable Cause cause;

  public Cancellation() {
    this(Duration.ZERO);
  }

  /** A zero {@code timeout} never expires. */
  public Cancellation(Duration timeout) {
    this.ownTimeout = timeout;
    this.timeout = timeout;
  }

  /**
   * That of the statement which this thread works for, or {@link #NEVER}. It is for code too
   * general to be handed one: walks over trees, comparators, hash tables.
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
    stop(Cause.CANCEL);
  }

  /** Passes an interrupt of the statement's own thread on to the threads that help it. */
  public void interrupt() {
    stop(Cause.INTERRUPT);
  }

  /** Cancels for {@code Connection.abort}, which returns without waiting. See {@link #aborted}. */
  public void abort() {
    stop(Cause.ABORT);
  }

  /** After an abort, a commit that was in flight is reported as unknown, never as done. */
  public boolean aborted() {
    return cause == Cause.ABORT;
  }

  private void stop(Cause why) {
    if (this != NEVER) {
      synchronized (listeners) {
        if (cause == null || why == Cause.ABORT) {
          cause = why;
        }
        if (listeners.isEmpty()) {
          return;
        }
      }
      tellListeners();
    }
  }

  private void tellListeners() {
    List<Runnable> told;
    synchronized (listeners) {
      told = List.copyOf(listeners);
      listeners.clear();
    }
    told.forEach(Runnable::run);
  }

  /**
   * Also stops the work when this much more time has passed, in place of any such earlier limit.
   * Zero is no limit. Call it between statements.
   */
  public void limitTo(Duration limit) {
    if (this != NEVER && !(limit.isZero() && timeout.equals(ownTimeout))) {
      long now = System.nanoTime();
      boolean sooner =
          !limit.isZero()
              && (ownTimeout.isZero()
                  || limit.toNanos() < ownTimeout.toNanos() - (now - createdNanos));
      startNanos = sooner ? now : createdNanos;
      timeout = sooner ? limit : ownTimeout;
    }
  }

  public boolean timedOut() {
    return nanosLeft() <= 0;
  }

  private long nanosLeft() {
    return timeout.isZero() ? FOREVER : timeout.toNanos() - (System.nanoTime() - startNanos);
  }

  /** Fails if the statement is to stop, or if the calling thread has been interrupted. */
  public void check() {
    Cause why = cause;
    if (why == Cause.CANCEL || why == Cause.ABORT) {
      throw SqlState.CANCELLED.error("The statement was cancelled.");
    }
    if (why == Cause.INTERRUPT || (this != NEVER && Thread.currentThread().isInterrupted())) {
      throw SqlState.CANCELLED.error("The statement's thread was interrupted.");
    }
    if (timedOut()) {
      throw SqlState.CANCELLED.error(
          "The statement ran past its time-out of %s.",
          timeout.toMillisPart() == 0 ? timeout.toSeconds() + " s" : timeout.toMillis() + " ms");
    }
  }

  /**
   * Runs {@code listener} once, when the statement is cancelled or times out, or at once if it has
   * been. It runs on the thread that cancels, so it must neither block nor fail. An interrupt does
   * not call it: the interrupted wait has to end by itself.
   */
  public Registration onCancel(Runnable listener) {
    Registration registration = listen(listener);
    if (timeout.isZero()) {
      return registration;
    }
    Registration alarm = Alarms.set(nanosLeft(), this::tellListeners);
    return () -> {
      registration.close();
      alarm.close();
    };
  }

  /** Sets no alarm, and so needs no thread: for waits that end at the time-out by themselves. */
  private Registration listen(Runnable listener) {
    if (this == NEVER) {
      return () -> {};
    }
    synchronized (listeners) {
      if (cause == null && !timedOut()) {
        listeners.add(listener);
        return () -> {
          synchronized (listeners) {
            listeners.remove(listener);
          }
        };
      }
    }
    listener.run();
    return () -> {};
  }

  /** The future's value, or its own failure. When the wait is stopped, the future is left alone. */
  public <T extends @Nullable Object> T await(CompletableFuture<T> future) {
    awaitDone(future, FOREVER);
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Waits until the future is done, in whichever way. False if {@code limit} passes first. */
  public boolean awaitDone(CompletableFuture<?> future, Duration limit) {
    return awaitDone(future, limit.toNanos());
  }

  public void sleep(Duration time) {
    awaitDone(new CompletableFuture<>(), time);
  }

  private boolean awaitDone(CompletableFuture<?> future, long limitNanos) {
    if (future.isDone()) {
      return true;
    }
    long start = System.nanoTime();
    CountDownLatch woken = new CountDownLatch(1);
    var unused = future.whenComplete((value, failure) -> woken.countDown());
    boolean interrupted = false;
    try (Registration ignored = listen(woken::countDown)) {
      while (!future.isDone()) {
        check();
        long left = limitNanos - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        try {
          var unusedAnswer = woken.await(Math.min(left, nanosLeft()), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          if (this == NEVER) {
            interrupted = true;
          } else {
            Thread.currentThread().interrupt();
          }
        }
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}

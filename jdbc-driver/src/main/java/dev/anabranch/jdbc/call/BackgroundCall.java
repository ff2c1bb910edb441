package dev.anabranch.jdbc.call;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call that runs on another thread, so that its caller can give up on it. A thread in a socket
 * read or on a dead mount cannot be woken, and a commit's write ignores cancellation.
 */
final class BackgroundCall<T extends @Nullable Object> implements Runnable {
  private final JdbcCalls.Body<T> body;
  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private @Nullable Thread runner;
  private boolean interrupted = Thread.currentThread().isInterrupted();

  BackgroundCall(JdbcCalls.Body<T> body) {
    this.body = body;
  }

  @Override
  public void run() {
    runOn(Thread.currentThread());
    try {
      outcome.complete(JdbcCalls.get(body));
    } catch (SQLException | Error e) {
      outcome.completeExceptionally(e);
    } finally {
      runOn(null);
    }
  }

  private synchronized void runOn(@Nullable Thread thread) {
    runner = thread;
    if (interrupted && thread != null) {
      thread.interrupt();
    }
  }

  private synchronized void interrupt() {
    interrupted = true;
    runOn(runner);
  }

  /**
   * The call's own outcome. An interrupt is passed on and does not end the wait, since only the
   * call can tell whether its commit has landed.
   */
  T await(Duration limit) throws SQLException, TimeoutException {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean restore = false;
    try {
      while (true) {
        try {
          return outcome.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          restore = true;
          interrupt();
        } catch (ExecutionException e) {
          if (e.getCause() instanceof SQLException failure) {
            // Otherwise its trace would show nothing of the application.
            failure.fillInStackTrace();
            throw failure;
          }
          throw SqlErrors.translate(requireNonNullElse(e.getCause(), e));
        }
      }
    } finally {
      if (restore) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Disposes of the value, if a call that was given up on still gives one. */
  void ifLate(Consumer<T> dispose) {
    var unused = outcome.thenAccept(dispose);
  }
}

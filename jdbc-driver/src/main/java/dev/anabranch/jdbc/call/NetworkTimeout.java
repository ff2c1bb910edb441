package dev.anabranch.jdbc.call;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.DaemonThreads;
import dev.anabranch.storage.resource.ThreadPool;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Bounds each of a connection's calls. Until a time-out is set, they run on the caller's thread.
 */
public final class NetworkTimeout implements AutoCloseable {
  /** Closes the connection at once, and leaves the waiting to the executor. */
  public interface Abort {
    void with(Executor executor) throws SQLException;
  }

  /** Set within a bounded call, whose inner calls must stay on the thread that holds its locks. */
  private static final ThreadLocal<@Nullable NetworkTimeout> WITHIN = new ThreadLocal<>();

  private final ThreadPool threads = new ThreadPool("anabranch-call", Integer.MAX_VALUE);
  private final Abort abort;
  private volatile int milliseconds;
  private volatile boolean expired;

  public NetworkTimeout(Abort abort) {
    this.abort = abort;
  }

  /** For rows that come from no store. */
  public static NetworkTimeout none() {
    return new NetworkTimeout(executor -> {});
  }

  public int milliseconds() {
    return milliseconds;
  }

  public void set(int milliseconds) throws SQLException {
    SqlErrors.checkNotNegative(milliseconds, "time-out");
    this.milliseconds = milliseconds;
  }

  /** Runs the body, or aborts the connection if that takes too long. */
  public <T extends @Nullable Object> T get(JdbcCalls.Body<T> body) throws SQLException {
    if (expired) {
      throw SqlErrors.of(
          SqlState.CONNECTION_CLOSED,
          "The network time-out has closed the connection. Open another.");
    }
    return bounded(body);
  }

  private <T extends @Nullable Object> T bounded(JdbcCalls.Body<T> body) throws SQLException {
    int limit = milliseconds;
    if (limit == 0 || WITHIN.get() != null) {
      return body.get();
    }
    BackgroundCall<T> call = new BackgroundCall<>(body);
    if (!threads.tryExecute(() -> within(call))) {
      // The connection has been released, so nothing reaches the store.
      return body.get();
    }
    try {
      return call.await(Duration.ofMillis(limit));
    } catch (TimeoutException e) {
      expired = true;
      abort.with(this::detach);
      throw SqlErrors.of(
          SqlState.CONNECTION_CLOSED,
          "The call ran past the network time-out of %d ms, so the connection was closed. A commit"
              + " that was under way may still land. Open another connection, and check before you repeat it.",
          limit);
    }
  }

  /** Runs the connection's last call, which may flush to the store, and ends the threads. */
  public void closeAfter(JdbcCalls.Action release) throws SQLException {
    try (threads) {
      bounded(
          () -> {
            release.run();
            return true;
          });
    }
  }

  /** Frees something that a call may be using. Nobody waits for a call that was given up on. */
  public void cleanUp(JdbcCalls.Action action) throws SQLException {
    if (!expired || WITHIN.get() != null) {
      action.run();
      return;
    }
    detach(
        () -> {
          try {
            action.run();
          } catch (SQLException ignored) {
            // The caller has been told that the connection is closed.
          }
        });
  }

  private void detach(Runnable cleanUp) {
    DaemonThreads.create("anabranch-abort", () -> within(cleanUp)).start();
  }

  private void within(Runnable work) {
    WITHIN.set(this);
    try {
      work.run();
    } finally {
      WITHIN.remove();
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}

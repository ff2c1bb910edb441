package dev.anabranch.jdbc.call;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The boundary between a JDBC call and the engine: it sets the context class loader, and turns
 * every failure into a {@code SQLException}.
 */
public final class JdbcCalls {
  /** Work that gives a value. */
  public interface Body<T extends @Nullable Object> {
    T get() throws SQLException;
  }

  /** Work that gives none. */
  public interface Action {
    void run() throws SQLException;
  }

  private JdbcCalls() {}

  public static void run(Action action) throws SQLException {
    get(
        () -> {
          action.run();
          return true;
        });
  }

  public static <T extends @Nullable Object> T get(Body<T> body) throws SQLException {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    // Libraries load their plug-ins from the context class loader, and a SQL client's cannot see
    // ours.
    thread.setContextClassLoader(JdbcCalls.class.getClassLoader());
    try {
      return body.get();
    } catch (RuntimeException | VirtualMachineError | AssertionError | LinkageError e) {
      throw SqlErrors.translate(e);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  /**
   * As {@link #get(Body)}, but throws {@link SQLTimeoutException} if the cancellation was a
   * time-out.
   */
  public static <T extends @Nullable Object> T get(Cancellation cancellation, Body<T> body)
      throws SQLException {
    try {
      return get(body);
    } catch (SQLException e) {
      if (SqlState.CANCELLED.code().equals(e.getSQLState()) && cancellation.timedOut()) {
        throw new SQLTimeoutException(e.getMessage(), e.getSQLState(), e.getCause());
      }
      throw e;
    }
  }
}

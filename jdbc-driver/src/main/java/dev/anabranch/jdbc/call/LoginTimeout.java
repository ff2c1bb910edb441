package dev.anabranch.jdbc.call;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.ThreadPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Bounds the opening of a connection. */
public final class LoginTimeout {
  private LoginTimeout() {}

  /** With no positive {@code seconds}, it waits for as long as the store's client does. */
  public static Connection open(int seconds, JdbcCalls.Body<Connection> open) throws SQLException {
    if (seconds <= 0) {
      return open.get();
    }
    BackgroundCall<Connection> call = new BackgroundCall<>(open);
    // The pool runs the call as the caller's JAAS subject, whose credentials a store may use.
    try (ThreadPool thread = new ThreadPool("anabranch-login", 1)) {
      thread.execute(call);
      return call.await(Duration.ofSeconds(seconds));
    } catch (TimeoutException e) {
      call.ifLate(LoginTimeout::discard);
      throw new SQLTimeoutException(
          "The warehouse did not answer within the login time-out of "
              + seconds
              + " s. Check that its store can be reached, or raise the time-out.",
          SqlState.CANNOT_CONNECT.code());
    }
  }

  private static void discard(Connection late) {
    try {
      late.close();
    } catch (SQLException ignored) {
      // The caller has gone.
    }
  }
}

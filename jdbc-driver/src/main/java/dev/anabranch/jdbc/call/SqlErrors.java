package dev.anabranch.jdbc.call;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the SQLException of the right subclass for a SQLSTATE. */
public final class SqlErrors {
  private static final int DEEPEST_CAUSE = 20;

  private SqlErrors() {}

  public static SQLException of(SqlState state, String format, Object... arguments) {
    return create(state, state.error(format, arguments).getMessage(), null);
  }

  public static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException(
        feature + " is not supported.", SqlState.NOT_SUPPORTED.code());
  }

  /** Refuses a negative argument. */
  public static void checkNotNegative(long value, String name) throws SQLException {
    if (value < 0) {
      throw of(SqlState.INVALID_ARGUMENT, "The %s cannot be negative (%d).", name, value);
    }
  }

  /** Refuses an index outside 1 to {@code count}. */
  public static void checkIndex(int index, int count, String thing) throws SQLException {
    if (index < 1 || index > count) {
      throw of(
          SqlState.INVALID_INDEX,
          "There is no %s %d: they are numbered from 1, and there are %d.",
          thing,
          index,
          count);
    }
  }

  /** Adds warnings to the end of a chain, and returns its head. */
  public static @Nullable SQLWarning warn(@Nullable SQLWarning chain, List<String> messages) {
    SQLWarning head = chain;
    for (String message : messages) {
      SQLWarning warning = new SQLWarning(message, SqlState.WARNING.code());
      if (head == null) {
        head = warning;
      } else {
        head.setNextWarning(warning);
      }
    }
    return head;
  }

  /**
   * Libraries wrap exceptions, so this searches the chain of causes for the first one that it
   * recognizes.
   */
  static SQLException translate(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
      if (cause instanceof AnabranchException known) {
        return create(known.state(), known.getMessage(), known);
      }
      if (cause instanceof StackOverflowError) {
        return create(
            SqlState.TOO_COMPLEX,
            "The statement is nested too deeply. Simplify it, or give the thread a larger stack (-Xss).",
            null);
      }
      if (cause instanceof OutOfMemoryError) {
        return create(
            SqlState.OUT_OF_MEMORY,
            "The JVM ran out of memory. Give it more (-Xmx), or lower memory_limit and cache_size.",
            cause);
      }
    }
    return create(
        SqlState.INTERNAL,
        "Internal error: "
            + failure
            + ". This is a bug in Anabranch; please report it with the statement.",
        failure);
  }

  private static SQLException create(
      SqlState state, @Nullable String message, @Nullable Throwable cause) {
    String code = state.code();
    if (state == SqlState.LOST_RACE || state == SqlState.DEADLOCK) {
      return new SQLTransactionRollbackException(message, code, cause);
    }
    if (state == SqlState.LOCK_NOT_AVAILABLE) {
      return new SQLTransientException(message, code, cause);
    }
    return switch (code.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, code, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, code, cause);
      case "22" -> new SQLDataException(message, code, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, code, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, code, cause);
      case "42" -> new SQLSyntaxErrorException(message, code, cause);
      // These may or may not be transient, so use neither subclass.
      case "53", "57", "58", "XX" -> new SQLException(message, code, cause);
      default -> new SQLNonTransientException(message, code, cause);
    };
  }
}

package dev.anabranch.sqllogic.cases;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/** The database that a case runs on. */
interface Subject {
  Connection connect() throws SQLException;

  /** The connection of this name, which is empty for the usual one. */
  default Connection connect(String name) throws SQLException {
    return connect();
  }

  /** Whether the statement that this thread runs is waiting for a lock. */
  default boolean isWaiting(Thread thread) throws SQLException {
    return thread.getState() != Thread.State.RUNNABLE
        && Arrays.stream(thread.getStackTrace())
            .anyMatch(
                frame ->
                    frame.getClassName().endsWith(".LockTable")
                        && frame.getMethodName().equals("await"));
  }

  default String textOf(ResultSet row, int column) throws SQLException {
    return row.getString(column);
  }

  default boolean matches(Case.Failure failure, SQLException e) {
    return e.getSQLState().startsWith(failure.state()) && e.getMessage().contains(failure.text());
  }
}

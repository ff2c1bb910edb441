package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;

/** A place in a result's rows. Only {@link #abandon} may be called from another thread. */
abstract class JdbcCursor {
  static SQLException closed() {
    return SqlErrors.of(SqlState.OBJECT_CLOSED, "The result set is closed.");
  }

  static SQLException notOnARow() {
    return SqlErrors.of(
        SqlState.INVALID_CURSOR_STATE,
        "The result set is not on a row. Call next(), and check that it returns true.");
  }

  abstract boolean next() throws SQLException;

  /** The flat vector that holds the current row's value. */
  abstract Vector column(int index) throws SQLException;

  /** The place of the current row in its vectors. */
  abstract int row();

  /** From 1; 0 when not on a row. */
  abstract long rowNumber();

  abstract boolean isBeforeFirst();

  abstract boolean isAfterLast();

  abstract boolean isLast() throws SQLException;

  /** Frees the rows. A reader on another thread then gets an error, and not a false end of rows. */
  abstract void abandon() throws SQLException;
}

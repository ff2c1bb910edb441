package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.call.SqlErrors;
import java.sql.SQLException;

/** Refuses every move but to the next row. */
public interface ForwardOnlyResultSet extends ReadOnlyResultSet {
  private static SQLException forwardOnly() {
    return SqlErrors.unsupported("Moving through a result set other than by next()");
  }

  @Override
  default int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  default int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  default void setFetchDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD) {
      throw forwardOnly();
    }
  }

  @Override
  default String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("A named cursor");
  }

  @Override
  default void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  default void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  default boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  default boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  default boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  default boolean relative(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  default boolean previous() throws SQLException {
    throw forwardOnly();
  }
}

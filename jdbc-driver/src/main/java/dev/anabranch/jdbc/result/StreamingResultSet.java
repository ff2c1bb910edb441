package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Rows as they arrive. It refuses every move but to the next row. */
public final class StreamingResultSet extends CursorResultSet {
  public StreamingResultSet(
      ResultCursor cursor,
      ZoneId zone,
      @Nullable Statement statement,
      JdbcCalls.Action afterClose) {
    super(cursor, cursor, zone, statement, afterClose);
  }

  /** Not {@code 0A000}, on which a pool would evict the connection. */
  private static SQLException forwardOnly() {
    return SqlErrors.of(
        SqlState.INVALID_CURSOR_STATE,
        "The result set is forward-only. To scroll, create its statement with ResultSet.TYPE_SCROLL_INSENSITIVE.");
  }

  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD) {
      throw forwardOnly();
    }
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }
}

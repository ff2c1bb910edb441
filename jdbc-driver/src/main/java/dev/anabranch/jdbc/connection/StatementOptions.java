package dev.anabranch.jdbc.connection;

import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.result.CursorResultSet;
import dev.anabranch.jdbc.result.ResultCursor;
import dev.anabranch.jdbc.result.ScrollingResultSet;
import dev.anabranch.jdbc.result.StreamingResultSet;
import dev.anabranch.storage.error.Cancellation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.Arrays;

/** A statement's settings, and the overloads that only delegate to other methods. */
abstract class StatementOptions implements Statement, PlainWrapper {
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private int fetchDirection = ResultSet.FETCH_FORWARD;
  private int maxFieldSize;
  private boolean scrollable;
  private boolean poolable = this instanceof PreparedStatement;
  private boolean closeOnCompletion;

  abstract void checkOpen() throws SQLException;

  final void setScrollable(boolean scrollable) {
    this.scrollable = scrollable;
  }

  /** A result set as these settings ask for it. */
  final ResultSet newResultSet(
      AnabranchConnection connection,
      ResultStream rows,
      Cancellation cancellation,
      JdbcCalls.Action afterClose)
      throws SQLException {
    ResultCursor cursor =
        new ResultCursor(rows, cancellation, maxRows, connection.networkTimeout());
    ZoneId zone = connection.settings().timeZone();
    CursorResultSet result;
    if (scrollable) {
      result = ScrollingResultSet.of(cursor, connection.session(), zone, this, afterClose);
      result.setFetchDirection(fetchDirection);
    } else {
      result = new StreamingResultSet(cursor, zone, this, afterClose);
    }
    result.setFetchSize(fetchSize);
    result.cutValuesTo(maxFieldSize);
    return result;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative(rows, "row limit");
    maxRows = rows;
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getMaxRows() throws SQLException {
    return narrow(getLargeMaxRows());
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative(seconds, "time-out");
    timeoutSeconds = seconds;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
    this.poolable = poolable;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative(bytes, "field size");
    maxFieldSize = bytes;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return maxFieldSize;
  }

  /** The direction is only a hint. */
  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    ScrollingResultSet.checkDirection(direction);
    fetchDirection = direction;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return fetchDirection;
  }

  /** Escapes are part of the grammar. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  /** JDBC makes this a no-op where there are no positioned updates. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return scrollable ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return execute(sql, KeyRequest.UNASKED);
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql, GeneratedKeys.request(generatedKeys));
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(sql, GeneratedKeys.request(keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return executeLargeUpdate(sql, KeyRequest.UNASKED);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql, GeneratedKeys.request(generatedKeys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql, GeneratedKeys.request(keyColumns));
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return narrow(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return narrow(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return narrow(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(StatementOptions::narrow).toArray();
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return narrow(getLargeUpdateCount());
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return getMoreResults(CLOSE_CURRENT_RESULT);
  }

  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(sql, GeneratedKeys.request(keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql, GeneratedKeys.request(keyColumns));
  }

  abstract boolean execute(String sql, KeyRequest keys) throws SQLException;

  abstract long executeLargeUpdate(String sql, KeyRequest keys) throws SQLException;
}

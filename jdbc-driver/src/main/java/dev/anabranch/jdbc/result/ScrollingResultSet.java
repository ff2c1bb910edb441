package dev.anabranch.jdbc.result;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.session.Session;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.LeakCleaner.Cleanable;
import dev.anabranch.storage.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that can be read in any order, and that no later change affects. */
public final class ScrollingResultSet extends CursorResultSet {
  private final ScrollCursor cursor;
  private int fetchDirection = FETCH_FORWARD;

  private ScrollingResultSet(
      ResultCursor source,
      ScrollCursor cursor,
      ZoneId zone,
      @Nullable Statement statement,
      JdbcCalls.Action afterClose) {
    super(source, cursor, zone, statement, afterClose);
    this.cursor = cursor;
  }

  /** The rows are kept within the session's memory, and freed even if they are dropped unclosed. */
  public static ScrollingResultSet of(
      ResultCursor source,
      Session session,
      ZoneId zone,
      Statement statement,
      JdbcCalls.Action afterClose) {
    KeptRows kept = session.keepRows(typesOf(source));
    Cleanable free = session.cleaner().register(source, kept::close);
    return new ScrollingResultSet(
        source, new ScrollCursor(source, kept, free::clean), zone, statement, afterClose);
  }

  /** A result set that no statement made, over rows that are in memory. */
  public static ResultSet detached(ResultStream rows, ZoneId zone) throws SQLException {
    ResultCursor source = new ResultCursor(rows, new Cancellation(), 0);
    KeptRows kept = KeptRows.unbounded(typesOf(source));
    return new ScrollingResultSet(
        source, new ScrollCursor(source, kept, kept::close), zone, null, () -> {});
  }

  private static List<DataType> typesOf(ResultCursor source) {
    return source.columns().stream().map(ResultColumn::type).toList();
  }

  public static void checkDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD && direction != FETCH_REVERSE && direction != FETCH_UNKNOWN) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT,
          "%d is no fetch direction. Pass FETCH_FORWARD, FETCH_REVERSE or FETCH_UNKNOWN.",
          direction);
    }
  }

  private ScrollCursor movable() throws SQLException {
    checkMovable();
    return cursor;
  }

  @Override
  public int getType() {
    return TYPE_SCROLL_INSENSITIVE;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    open();
    return fetchDirection;
  }

  /** The direction is only a hint. */
  @Override
  public void setFetchDirection(int direction) throws SQLException {
    open();
    checkDirection(direction);
    fetchDirection = direction;
  }

  @Override
  public void beforeFirst() throws SQLException {
    movable().absolute(0);
  }

  @Override
  public void afterLast() throws SQLException {
    movable().afterLast();
  }

  @Override
  public boolean first() throws SQLException {
    return absolute(1);
  }

  @Override
  public boolean last() throws SQLException {
    return absolute(-1);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return movable().absolute(row);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return movable().relative(rows);
  }

  @Override
  public boolean previous() throws SQLException {
    return relative(-1);
  }
}

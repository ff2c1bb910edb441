package dev.anabranch.jdbc.result;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.jdbc.arrow.ArrowResult;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.vector.Vector;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The rows under a cursor, read through an accessor for each column. Subclasses add the moves. */
public abstract class CursorResultSet
    implements ReadOnlyResultSet, LabelledResultSet, ConvertingResultSet, PlainWrapper {
  private final ResultCursor source;
  private final JdbcCursor cursor;
  private final RowSetCopy rowSetCopy;
  private final Accessor[] accessors;
  private @Nullable Map<String, Integer> indexByLabel;
  private final @Nullable Statement statement;
  private final JdbcCalls.Action afterClose;
  private volatile boolean closed;
  private boolean wasNull;
  private boolean readAsBatches;
  private int fetchSize;
  private int maxFieldSize;

  CursorResultSet(
      ResultCursor source,
      JdbcCursor cursor,
      ZoneId zone,
      @Nullable Statement statement,
      JdbcCalls.Action afterClose) {
    this.source = source;
    this.cursor = cursor;
    this.rowSetCopy = new RowSetCopy(source.columns());
    this.statement = statement;
    this.afterClose = afterClose;
    this.accessors = new Accessor[source.columns().size()];
    for (int i = 0; i < accessors.length; i++) {
      accessors[i] = Accessor.of(source.columns().get(i).type(), zone);
    }
  }

  /** Cuts text to so many characters and binary values to so many bytes; 0 cuts nothing. */
  public final void cutValuesTo(int maxFieldSize) {
    this.maxFieldSize = maxFieldSize;
  }

  final JdbcCursor open() throws SQLException {
    if (closed) {
      throw JdbcCursor.closed();
    }
    return cursor;
  }

  final void checkMovable() throws SQLException {
    if (readAsBatches) {
      throw SqlErrors.of(
          SqlState.INVALID_CURSOR_STATE, "The rows are being read as Arrow batches.");
    }
    open();
  }

  @Override
  public boolean next() throws SQLException {
    checkMovable();
    return cursor.next();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this) || type == ArrowResult.class || type == ArrowReader.class;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (type == ArrowResult.class) {
      return type.cast(new ArrowExport(source, this, this::claimForArrow));
    } else if (type != ArrowReader.class) {
      if (type.getSimpleName().equals("ArrowReader")) {
        throw SqlErrors.of(
            SqlState.NOT_SUPPORTED,
            "This jar has its own copy of Arrow. Ask for %s, unwrap ArrowResult for an IPC stream, or use the Maven artifact anabranch-jdbc-driver.",
            ArrowReader.class.getName());
      }
      return PlainWrapper.super.unwrap(type);
    }
    return type.cast(unwrap(ArrowResult.class).reader());
  }

  private void claimForArrow() throws SQLException {
    if (readAsBatches || open().isAfterLast() || !source.isUnread()) {
      throw SqlErrors.of(
          SqlState.INVALID_CURSOR_STATE,
          "Only a result that has not been read can become Arrow batches.");
    }
    readAsBatches = true;
  }

  @Override
  public void close() throws SQLException {
    if (!closed) {
      closed = true;
      cursor.abandon();
      afterClose.run();
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  /** The column's vector, or null if the current row's value is SQL NULL. */
  private @Nullable Vector present(int column) throws SQLException {
    SqlErrors.checkIndex(column, accessors.length, "column");
    Vector vector = open().column(column - 1);
    wasNull = vector.isNull(cursor.row());
    return wasNull ? null : vector;
  }

  @Override
  public <T> @Nullable T read(int column, Getter<T> getter) throws SQLException {
    Vector vector = present(column);
    return vector == null ? null : getter.get(accessors[column - 1], vector, cursor.row());
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    String text = ConvertingResultSet.super.getString(column);
    if (maxFieldSize == 0 || text == null || !isOf(TypeFamily.TEXT, column)) {
      return text;
    }
    return text.codePointCount(0, text.length()) <= maxFieldSize
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxFieldSize));
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    byte[] bytes = ConvertingResultSet.super.getBytes(column);
    return maxFieldSize == 0
            || bytes == null
            || bytes.length <= maxFieldSize
            || isOf(TypeFamily.UUID, column)
        ? bytes
        : Arrays.copyOf(bytes, maxFieldSize);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Object value = ConvertingResultSet.super.getObject(column);
    if (maxFieldSize > 0 && value instanceof String) {
      return getString(column);
    } else if (maxFieldSize > 0 && value instanceof byte[]) {
      return getBytes(column);
    }
    return rowSetCopy.forCaller(value);
  }

  private boolean isOf(TypeFamily family, int column) {
    return accessors[column - 1].type.kind().family() == family;
  }

  @Override
  public long getLong(int column) throws SQLException {
    Vector vector = present(column);
    return vector == null ? 0 : accessors[column - 1].getLong(vector, cursor.row());
  }

  @Override
  public double getDouble(int column) throws SQLException {
    Vector vector = present(column);
    return vector == null ? 0 : accessors[column - 1].getDouble(vector, cursor.row());
  }

  @Override
  public boolean wasNull() throws SQLException {
    open();
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    open();
    if (indexByLabel == null) {
      indexByLabel = new HashMap<>();
      for (int i = 0; i < accessors.length; i++) {
        indexByLabel.putIfAbsent(Names.fold(source.columns().get(i).label()), i + 1);
      }
    }
    Integer index = indexByLabel.get(Names.fold(label));
    if (index == null) {
      throw SqlErrors.of(
          SqlState.UNKNOWN_COLUMN,
          "The result has no column '%s'.%s",
          label,
          Suggestions.didYouMean(
              label, source.columns().stream().map(ResultColumn::label).toList()));
    }
    return index;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    open();
    return new ColumnsMetaData(rowSetCopy.columnsForCaller());
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  /** There are no positioned updates, so a cursor has no name. */
  @Override
  public @Nullable String getCursorName() throws SQLException {
    open();
    return null;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    open();
    return statement;
  }

  @Override
  public int getRow() throws SQLException {
    return (int) Math.min(open().rowNumber(), Integer.MAX_VALUE);
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return open().isBeforeFirst();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return open().rowNumber() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return open().isLast();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return open().isAfterLast();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    open();
    SqlErrors.checkNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() throws SQLException {
    open();
    return fetchSize;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    open();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    open();
  }
}

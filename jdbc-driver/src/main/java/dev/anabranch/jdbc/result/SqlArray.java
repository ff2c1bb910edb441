package dev.anabranch.jdbc.result;

import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list, held in memory. */
public final class SqlArray implements Array {
  /** The elements as a result had them, from which a result set of them can be made. */
  record Stored(List<?> values, ZoneId zone) {}

  private final DataType elementType;
  private final @Nullable Object[] elements;
  private final @Nullable Stored stored;

  SqlArray(DataType elementType, @Nullable Object[] elements, @Nullable Stored stored) {
    this.elementType = elementType;
    this.elements = elements;
    this.stored = stored;
  }

  public static Array of(String typeName, @Nullable Object[] elements) {
    return new SqlArray(JdbcType.named(typeName), elements.clone(), null);
  }

  @Override
  public String getBaseTypeName() {
    return JdbcType.of(elementType).name();
  }

  @Override
  public int getBaseType() {
    return JdbcType.of(elementType).code();
  }

  @Override
  public Object getArray() {
    return elements.clone();
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) {
    return getArray();
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    int end = end(index, count);
    return Arrays.copyOfRange(elements, (int) index - 1, end);
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.length);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    if (stored == null) {
      throw SqlErrors.unsupported("A result set of an array made by createArrayOf");
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = (int) index - 1, end = end(index, count); i < end; i++) {
      rows.add(Arrays.<@Nullable Object>asList(i + 1, stored.values().get(i)));
    }
    List<Field> fields = List.of(new Field("INDEX", DataType.INT), new Field("VALUE", elementType));
    return ScrollingResultSet.detached(ResultStream.of(fields, rows), stored.zone());
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    return getResultSet(index, count);
  }

  private int end(long index, int count) throws SQLException {
    SqlErrors.checkNotNegative(count, "count");
    if (index < 1 || index > elements.length + 1L) {
      throw SqlErrors.of(
          SqlState.INVALID_INDEX,
          "An array of %d elements has no element %d.",
          elements.length,
          index);
    }
    return (int) Math.min(elements.length, index - 1 + count);
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return Arrays.deepToString(elements);
  }
}

package dev.anabranch.jdbc.result;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.LegacyTimes;
import dev.anabranch.jdbc.value.MemoryBlob;
import dev.anabranch.jdbc.value.MemoryClob;
import dev.anabranch.storage.vector.Vector;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The getters by index, in terms of a column's accessor. Narrowing ones check the range. */
public interface ConvertingResultSet extends ResultSet {
  /** Reads a value that is not null. */
  interface Getter<T> {
    T get(Accessor accessor, Vector vector, int row) throws SQLException;
  }

  <T> @Nullable T read(int column, Getter<T> getter) throws SQLException;

  @Override
  default @Nullable String getString(int column) throws SQLException {
    return read(column, Accessor::getString);
  }

  @Override
  default @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  default boolean getBoolean(int column) throws SQLException {
    return Boolean.TRUE.equals(read(column, Accessor::getBoolean));
  }

  @Override
  default byte getByte(int column) throws SQLException {
    return (byte) within(column, Byte.MAX_VALUE, "a byte");
  }

  @Override
  default short getShort(int column) throws SQLException {
    return (short) within(column, Short.MAX_VALUE, "a short");
  }

  @Override
  default int getInt(int column) throws SQLException {
    return (int) within(column, Integer.MAX_VALUE, "an int");
  }

  private long within(int column, long most, String target) throws SQLException {
    long value = getLong(column);
    if (value > most || value < -most - 1) {
      throw Accessor.outOfRange(value, target);
    }
    return value;
  }

  @Override
  default float getFloat(int column) throws SQLException {
    double value = getDouble(column);
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw Accessor.outOfRange(value, "a float");
    }
    return (float) value;
  }

  @Override
  default @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return read(column, Accessor::getBigDecimal);
  }

  @Override
  @Deprecated
  default @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(column);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  default byte @Nullable [] getBytes(int column) throws SQLException {
    return read(column, Accessor::getBytes);
  }

  @Override
  default @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  default @Nullable Date getDate(int column, @Nullable Calendar zone) throws SQLException {
    LocalDateTime value = read(column, Accessor::getDateTime);
    return value == null ? null : LegacyTimes.date(value.toLocalDate(), zone);
  }

  @Override
  default @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  default @Nullable Time getTime(int column, @Nullable Calendar zone) throws SQLException {
    LocalTime value = read(column, Accessor::getTime);
    return value == null ? null : LegacyTimes.time(value, zone);
  }

  @Override
  default @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  default @Nullable Timestamp getTimestamp(int column, @Nullable Calendar zone)
      throws SQLException {
    return read(column, (accessor, vector, row) -> accessor.getTimestamp(vector, row, zone));
  }

  @Override
  default @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] value = getBytes(column);
    return value == null ? null : new ByteArrayInputStream(value);
  }

  @Override
  default @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String value = getString(column);
    return value == null ? null : new ByteArrayInputStream(value.getBytes(US_ASCII));
  }

  @Override
  default @Nullable Reader getCharacterStream(int column) throws SQLException {
    String value = getString(column);
    return value == null ? null : new StringReader(value);
  }

  @Override
  default @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  default @Nullable Blob getBlob(int column) throws SQLException {
    byte[] value = getBytes(column);
    return value == null ? null : new MemoryBlob(value);
  }

  @Override
  default @Nullable Clob getClob(int column) throws SQLException {
    return getNClob(column);
  }

  @Override
  default @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  default @Nullable Object getObject(int column) throws SQLException {
    return read(column, Accessor::getObject);
  }

  @Override
  default @Nullable Object getObject(int column, @Nullable Map<String, Class<?>> map)
      throws SQLException {
    if (map != null && !map.isEmpty()) {
      throw SqlErrors.unsupported("A type map");
    }
    return getObject(column);
  }

  @Override
  @SuppressWarnings("unchecked") // A primitive's class is typed as its box.
  default <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Class<?> boxed =
        type.isPrimitive()
            ? java.lang.invoke.MethodType.methodType(type).wrap().returnType()
            : type;
    return (T)
        read(
            column,
            (accessor, vector, row) ->
                ObjectConversions.convert(
                    new ObjectConversions.Cell(this, column, accessor, vector, row), boxed));
  }

  @Override
  @Deprecated
  default InputStream getUnicodeStream(int column) throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream");
  }

  @Override
  default @Nullable NClob getNClob(int column) throws SQLException {
    String value = getString(column);
    return value == null ? null : new MemoryClob(value);
  }

  @Override
  default Ref getRef(int column) throws SQLException {
    throw SqlErrors.unsupported("REF");
  }

  @Override
  default RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("ROWID");
  }

  @Override
  default SQLXML getSQLXML(int column) throws SQLException {
    throw SqlErrors.unsupported("XML");
  }

  @Override
  default URL getURL(int column) throws SQLException {
    throw SqlErrors.unsupported("DATALINK");
  }
}

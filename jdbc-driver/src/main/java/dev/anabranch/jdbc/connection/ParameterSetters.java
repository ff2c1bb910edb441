package dev.anabranch.jdbc.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.Parameters;
import dev.anabranch.jdbc.value.TypedParameters;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The setters of a prepared statement. */
public interface ParameterSetters extends PreparedStatement {
  /** Takes a value as {@link Parameters#of} gives it. */
  void bind(int parameter, @Nullable Object value) throws SQLException;

  /** Takes what {@link TypedParameters#convert} does. */
  void bindAs(int parameter, @Nullable Object value, int type, @Nullable Integer scaleOrLength)
      throws SQLException;

  @Override
  default void setObject(int parameter, @Nullable Object value) throws SQLException {
    bind(parameter, Parameters.of(value, null));
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, int type) throws SQLException {
    bindAs(parameter, value, type, null);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, SQLType type) throws SQLException {
    bindAs(parameter, value, TypedParameters.codeOf(type), null);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, int type, int scaleOrLength)
      throws SQLException {
    bindAs(parameter, value, type, scaleOrLength);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, SQLType type, int scaleOrLength)
      throws SQLException {
    bindAs(parameter, value, TypedParameters.codeOf(type), scaleOrLength);
  }

  @Override
  default void setNull(int parameter, int type) throws SQLException {
    bind(parameter, null);
  }

  @Override
  default void setBoolean(int parameter, boolean value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setByte(int parameter, byte value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setShort(int parameter, short value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setInt(int parameter, int value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setLong(int parameter, long value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setFloat(int parameter, float value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setDouble(int parameter, double value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setBigDecimal(int parameter, BigDecimal value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setString(int parameter, String value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setBytes(int parameter, byte[] value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setDate(int parameter, Date value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTime(int parameter, Time value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTimestamp(int parameter, Timestamp value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value, int length) throws SQLException {
    setAsciiStream(parameter, value, (long) length);
  }

  @Override
  @Deprecated
  default void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("setUnicodeStream");
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value, int length) throws SQLException {
    bind(parameter, Parameters.bytes(value, length));
  }

  @Override
  default void setCharacterStream(int parameter, Reader value, int length) throws SQLException {
    bind(parameter, Parameters.text(value, length));
  }

  @Override
  default void setRef(int parameter, Ref value) throws SQLException {
    throw SqlErrors.unsupported("REF");
  }

  @Override
  default void setBlob(int parameter, Blob value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setClob(int parameter, Clob value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setArray(int parameter, Array value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setDate(int parameter, Date value, Calendar zone) throws SQLException {
    bind(parameter, Parameters.of(value, zone));
  }

  @Override
  default void setTime(int parameter, Time value, Calendar zone) throws SQLException {
    bind(parameter, Parameters.of(value, zone));
  }

  @Override
  default void setTimestamp(int parameter, Timestamp value, Calendar zone) throws SQLException {
    bind(parameter, Parameters.of(value, zone));
  }

  @Override
  default void setNull(int parameter, int type, String typeName) throws SQLException {
    bind(parameter, null);
  }

  @Override
  default void setURL(int parameter, URL value) throws SQLException {
    throw SqlErrors.unsupported("DATALINK");
  }

  @Override
  default void setRowId(int parameter, RowId value) throws SQLException {
    throw SqlErrors.unsupported("ROWID");
  }

  @Override
  default void setNString(int parameter, String value) throws SQLException {
    bind(parameter, value);
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value, long length) throws SQLException {
    bind(parameter, Parameters.text(value, length));
  }

  @Override
  default void setNClob(int parameter, NClob value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setClob(int parameter, Reader value, long length) throws SQLException {
    bind(parameter, Parameters.text(value, length));
  }

  @Override
  default void setBlob(int parameter, InputStream value, long length) throws SQLException {
    bind(parameter, Parameters.bytes(value, length));
  }

  @Override
  default void setNClob(int parameter, Reader value, long length) throws SQLException {
    bind(parameter, Parameters.text(value, length));
  }

  @Override
  default void setSQLXML(int parameter, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported("XML");
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value, long length) throws SQLException {
    byte[] bytes = Parameters.bytes(value, length);
    bind(parameter, bytes == null ? null : new String(bytes, US_ASCII));
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value, long length) throws SQLException {
    bind(parameter, Parameters.bytes(value, length));
  }

  @Override
  default void setCharacterStream(int parameter, Reader value, long length) throws SQLException {
    bind(parameter, Parameters.text(value, length));
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value) throws SQLException {
    setAsciiStream(parameter, value, Long.MAX_VALUE);
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value) throws SQLException {
    bind(parameter, Parameters.bytes(value, Long.MAX_VALUE));
  }

  @Override
  default void setCharacterStream(int parameter, Reader value) throws SQLException {
    bind(parameter, Parameters.text(value, Long.MAX_VALUE));
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value) throws SQLException {
    bind(parameter, Parameters.text(value, Long.MAX_VALUE));
  }

  @Override
  default void setClob(int parameter, Reader value) throws SQLException {
    bind(parameter, Parameters.text(value, Long.MAX_VALUE));
  }

  @Override
  default void setBlob(int parameter, InputStream value) throws SQLException {
    bind(parameter, Parameters.bytes(value, Long.MAX_VALUE));
  }

  @Override
  default void setNClob(int parameter, Reader value) throws SQLException {
    bind(parameter, Parameters.text(value, Long.MAX_VALUE));
  }
}

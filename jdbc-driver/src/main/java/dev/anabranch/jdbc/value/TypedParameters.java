package dev.anabranch.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.Parameters.Moment;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.StructValue;
import dev.anabranch.storage.type.TypeKind;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.SQLType;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts a parameter to the JDBC type that {@code setObject} names, as {@code CAST} would. */
public final class TypedParameters {
  private static final DataType WHOLE_NUMBER = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);

  private final ValueCast cast;

  public TypedParameters(ZoneId sessionZone) {
    this.cast = new ValueCast(Expr.Cast.Mode.EXPLICIT, sessionZone);
  }

  /** The type's number in {@link java.sql.Types}. Another vendor's numbers mean something else. */
  public static int codeOf(@Nullable SQLType type) throws SQLException {
    if (type == null) {
      throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "The SQLType is null.");
    } else if (!JDBCType.OTHER.getVendor().equals(type.getVendor())) {
      throw SqlErrors.unsupported("The type " + type.getName() + " of " + type.getVendor());
    }
    return type.getVendorTypeNumber();
  }

  /**
   * A value as {@link Parameters#of} gives it.
   *
   * @param scaleOrLength a decimal's places or a stream's length, if the caller gave one
   */
  public @Nullable Object convert(@Nullable Object given, int code, @Nullable Integer scaleOrLength)
      throws SQLException {
    Object value =
        scaleOrLength != null && (given instanceof InputStream || given instanceof Reader)
            ? exactly(given, scaleOrLength)
            : Parameters.of(given, null);
    if (value == null) {
      return null;
    }
    JDBCType type = typeOf(code);
    return switch (type) {
      case BIT, BOOLEAN -> cast(value, DataType.BOOLEAN);
      case TINYINT, SMALLINT, INTEGER -> cast(value, DataType.INT);
      case BIGINT -> cast(value, DataType.BIGINT);
      case REAL -> cast(value, DataType.REAL);
      case FLOAT, DOUBLE -> cast(value, DataType.DOUBLE);
      case DECIMAL, NUMERIC -> decimal(value, scaleOrLength);
      case CHAR, VARCHAR, LONGVARCHAR, CLOB, NCHAR, NVARCHAR, LONGNVARCHAR, NCLOB ->
          given instanceof InputStream ? text((byte[]) value) : cast(value, DataType.VARCHAR);
      case BINARY, VARBINARY, LONGVARBINARY, BLOB -> cast(value, DataType.VARBINARY);
      case DATE -> cast(value, DataType.DATE);
      case TIME -> cast(value, DataType.TIME);
      case TIMESTAMP -> timestamp(value);
      case TIMESTAMP_WITH_TIMEZONE -> cast(value, DataType.TIMESTAMPTZ);
      case ARRAY, STRUCT -> nested(value, type);
      // These name no type, and leave it to the statement.
      case OTHER, JAVA_OBJECT, DISTINCT, NULL -> value;
      case TIME_WITH_TIMEZONE -> cast(value, DataType.TIMETZ);
      case DATALINK, REF, REF_CURSOR, ROWID, SQLXML -> throw SqlErrors.unsupported(type.getName());
    };
  }

  private static JDBCType typeOf(int code) throws SQLException {
    try {
      return JDBCType.valueOf(code);
    } catch (IllegalArgumentException e) {
      throw SqlErrors.unsupported("The JDBC type number " + code);
    }
  }

  private static Object exactly(Object stream, int length) throws SQLException {
    Object content =
        Objects.requireNonNull(
            stream instanceof Reader reader
                ? Parameters.text(reader, length)
                : Parameters.bytes((InputStream) stream, length));
    int read = content instanceof String text ? text.length() : ((byte[]) content).length;
    if (read < length) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT, "The stream has a length of %d, not %d.", read, length);
    }
    return content;
  }

  private static String text(byte[] bytes) throws SQLException {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw SqlErrors.of(SqlState.INVALID_ENCODING, "The stream is not UTF-8. Pass a Reader.");
    }
  }

  private Object cast(Object given, DataType to) {
    Object value = given instanceof Moment moment ? moment.as(to) : given;
    if (value instanceof List || value instanceof Map || value instanceof StructValue) {
      throw SqlState.CANNOT_CAST.error("An array, a map or a struct cannot be sent as %s.", to);
    }
    // As a literal, a number of more than 38 digits would first become a double.
    Expr.Literal literal =
        value instanceof BigDecimal number && to.kind().isExact()
            ? new Expr.Literal(
                Decimals.fit(number, to), to.kind() == TypeKind.DECIMAL ? to : WHOLE_NUMBER)
            : Literals.ofScalar(value);
    if (!Coercions.canCast(literal.type(), to)) {
      throw SqlState.CANNOT_CAST.error("There is no cast from %s to %s.", literal.type(), to);
    }
    return Objects.requireNonNull(cast.convert(literal.value(), literal.type(), to));
  }

  /**
   * With no scale, it keeps every digit. JDBC assumes a scale of zero there, but frameworks name
   * {@code DECIMAL} for any amount, and would lose its cents.
   */
  private Object decimal(Object value, @Nullable Integer scale) {
    if (scale != null) {
      return cast(value, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, scale));
    } else if (value instanceof BigDecimal) {
      return value;
    } else if (value instanceof String || value instanceof Double || value instanceof Float) {
      // The cast refuses what is no number, or too large a one.
      cast(value, WHOLE_NUMBER);
      return new BigDecimal(value.toString().strip());
    }
    return cast(value, WHOLE_NUMBER);
  }

  /**
   * Callers pass {@code Types.TIMESTAMP} for instants too, so both readings are kept until the
   * parameter's type is known.
   */
  private Object timestamp(Object value) {
    if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH);
    }
    Object wallClock = cast(value, DataType.TIMESTAMP);
    Object instant = cast(value, DataType.TIMESTAMPTZ);
    return new Moment(type -> type.kind() == TypeKind.TIMESTAMPTZ ? instant : wallClock);
  }

  /**
   * {@code ARRAY} and {@code STRUCT} give no element types, so the value is left for the statement
   * to cast.
   */
  private static Object nested(Object value, JDBCType type) {
    Object shape = value instanceof Moment moment ? moment.as(DataType.NULL) : value;
    if (type == JDBCType.ARRAY
        ? shape instanceof List || shape instanceof String
        : shape instanceof StructValue) {
      return value;
    }
    throw SqlState.CANNOT_CAST.error(
        "A %s cannot be sent as %s.", shape.getClass().getSimpleName(), type);
  }
}

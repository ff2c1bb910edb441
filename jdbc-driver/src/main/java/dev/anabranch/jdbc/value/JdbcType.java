package dev.anabranch.jdbc.value;

import dev.anabranch.storage.type.DataType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * A SQL type as JDBC describes it.
 *
 * @param precision digits, characters or bytes
 * @param javaClass what {@code getObject} returns
 */
public record JdbcType(
    int code, String name, int precision, int scale, int displaySize, Class<?> javaClass) {
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int FRACTION_DIGITS = 6;

  public static JdbcType of(DataType type) {
    int length = type.precision() == 0 ? UNLIMITED : type.precision();
    String name = type.toString();
    return switch (type.kind()) {
      case NULL -> new JdbcType(Types.NULL, name, 0, 0, 4, Object.class);
      case BOOLEAN -> new JdbcType(Types.BOOLEAN, name, 1, 0, 5, Boolean.class);
      case INT -> new JdbcType(Types.INTEGER, "INTEGER", 10, 0, 11, Integer.class);
      case BIGINT -> new JdbcType(Types.BIGINT, name, 19, 0, 20, Long.class);
      case REAL -> new JdbcType(Types.REAL, name, 9, 0, 15, Float.class);
      case DOUBLE -> new JdbcType(Types.DOUBLE, name, 17, 0, 24, Double.class);
      case DECIMAL ->
          new JdbcType(
              Types.DECIMAL, "DECIMAL", length, type.scale(), length + 3, BigDecimal.class);
      case VARCHAR -> sized(Types.VARCHAR, "VARCHAR", length, String.class);
      case VARBINARY -> sized(Types.VARBINARY, "VARBINARY", length, byte[].class);
      case BINARY -> sized(Types.BINARY, "BINARY", length, byte[].class);
      case UUID -> sized(Types.OTHER, name, 36, UUID.class);
      case DATE -> sized(Types.DATE, name, 10, Date.class);
      case TIME -> timed(Types.TIME, name, 15, Time.class);
      case TIMESTAMP -> timed(Types.TIMESTAMP, name, 26, Timestamp.class);
      case TIMESTAMPTZ -> timed(Types.TIMESTAMP_WITH_TIMEZONE, name, 32, OffsetDateTime.class);
      case INTERVAL_MONTHS -> sized(Types.OTHER, name, 32, Period.class);
      case INTERVAL_MICROS -> timed(Types.OTHER, name, 40, Duration.class);
      case STRUCT -> new JdbcType(Types.STRUCT, name, 0, 0, UNLIMITED, Struct.class);
      case LIST -> new JdbcType(Types.ARRAY, name, 0, 0, UNLIMITED, Array.class);
      case MAP -> new JdbcType(Types.OTHER, name, 0, 0, UNLIMITED, Map.class);
    };
  }

  /**
   * The type that a caller means by a bare name; one that we do not know is left to the statement.
   */
  public static DataType named(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
      case "INT", "INTEGER", "SMALLINT", "TINYINT" -> DataType.INT;
      case "BIGINT" -> DataType.BIGINT;
      case "REAL" -> DataType.REAL;
      case "DOUBLE", "DOUBLE PRECISION", "FLOAT" -> DataType.DOUBLE;
      case "DECIMAL", "NUMERIC" -> DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);
      case "VARCHAR", "CHAR", "TEXT", "STRING" -> DataType.VARCHAR;
      case "VARBINARY" -> DataType.VARBINARY;
      case "BINARY" -> DataType.binary(0);
      case "UUID" -> DataType.UUID;
      case "DATE" -> DataType.DATE;
      case "TIME" -> DataType.TIME;
      case "TIMESTAMP" -> DataType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ" -> DataType.TIMESTAMPTZ;
      case "INTERVAL YEAR TO MONTH" -> DataType.INTERVAL_MONTHS;
      case "INTERVAL DAY TO SECOND" -> DataType.INTERVAL_MICROS;
      case "ARRAY" -> DataType.list(DataType.NULL);
      case "STRUCT" -> DataType.struct(List.of());
      case "MAP" -> DataType.map(DataType.NULL, DataType.NULL);
      default -> DataType.NULL;
    };
  }

  public boolean isSigned() {
    return Number.class.isAssignableFrom(javaClass);
  }

  private static JdbcType sized(int code, String name, int length, Class<?> javaClass) {
    return new JdbcType(code, name, length, 0, length, javaClass);
  }

  private static JdbcType timed(int code, String name, int length, Class<?> javaClass) {
    return new JdbcType(code, name, length, FRACTION_DIGITS, length, javaClass);
  }
}

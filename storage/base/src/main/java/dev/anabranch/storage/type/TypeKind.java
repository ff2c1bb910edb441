package dev.anabranch.storage.type;

import java.math.BigDecimal;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The descriptor of each SQL type, apart from the parameters that {@link DataType} adds.
 *
 * <p>Kernels go by {@link #layout} and {@link #bits}. Other code that must treat every type
 * switches on the kind or on its {@link #family} with no {@code default}, so that the compiler
 * names it when one is added. A {@code default} may only raise an error, decline a shortcut, or do
 * what is right for any type.
 */
@SuppressWarnings("ImmutableEnumChecker") // It cannot tell that the list and the record are.
public enum TypeKind {
  /** The type of a bare {@code NULL}. */
  NULL(
      "NULL",
      TypeFamily.NULL,
      Layout.LONG,
      0,
      Object.class,
      new JdbcFacts(Types.NULL, 0, 0, 4, null)),
  /** 0 or 1. */
  BOOLEAN(
      "BOOLEAN",
      TypeFamily.BOOLEAN,
      Layout.LONG,
      1,
      Boolean.class,
      new JdbcFacts(Types.BOOLEAN, 1, 0, 5, null),
      "bool"),
  INT(
      "INT",
      TypeFamily.INTEGER,
      Layout.LONG,
      32,
      Integer.class,
      new JdbcFacts(Types.INTEGER, 10, 0, 11, null),
      "integer",
      "int4"),
  BIGINT(
      "BIGINT",
      TypeFamily.INTEGER,
      Layout.LONG,
      64,
      Long.class,
      new JdbcFacts(Types.BIGINT, 19, 0, 20, null),
      "int8",
      "long"),
  /** Held as the double of the same value. */
  REAL(
      "REAL",
      TypeFamily.FLOATING_POINT,
      Layout.DOUBLE,
      32,
      Float.class,
      new JdbcFacts(Types.REAL, 9, 0, 15, null),
      "float4"),
  DOUBLE(
      "DOUBLE",
      TypeFamily.FLOATING_POINT,
      Layout.DOUBLE,
      64,
      Double.class,
      new JdbcFacts(Types.DOUBLE, 17, 0, 24, null),
      "float",
      "float8"),
  /** The unscaled value, with a second word only where it needs one. */
  DECIMAL(
      "DECIMAL",
      TypeFamily.DECIMAL,
      Layout.LONG,
      128,
      BigDecimal.class,
      new JdbcFacts(Types.DECIMAL, 0, 0, 3, null)),
  /** UTF-8. */
  VARCHAR(
      "VARCHAR",
      TypeFamily.TEXT,
      Layout.BYTES,
      0,
      String.class,
      new JdbcFacts(Types.VARCHAR, 0, 0, 0, "'"),
      "text",
      "string",
      "nvarchar",
      "clob"),
  VARBINARY(
      "VARBINARY",
      TypeFamily.BINARY,
      Layout.BYTES,
      0,
      byte[].class,
      new JdbcFacts(Types.VARBINARY, 0, 0, 0, "X'"),
      "bytea",
      "blob"),
  /** Iceberg's {@code fixed}: exactly {@code precision} bytes. */
  BINARY(
      "BINARY",
      TypeFamily.BINARY,
      Layout.BYTES,
      0,
      byte[].class,
      new JdbcFacts(Types.BINARY, 0, 0, 0, "X'")),
  /** Big-endian. */
  UUID(
      "UUID",
      TypeFamily.UUID,
      Layout.BYTES,
      128,
      java.util.UUID.class,
      new JdbcFacts(Types.OTHER, 36, 0, 36, "'")),
  /** Days since 1970. */
  DATE(
      "DATE",
      TypeFamily.DATETIME,
      Layout.LONG,
      32,
      LocalDate.class,
      new JdbcFacts(Types.DATE, 10, 0, 10, "DATE '")),
  /** Microseconds since midnight. */
  TIME(
      "TIME",
      TypeFamily.DATETIME,
      Layout.LONG,
      64,
      LocalTime.class,
      new JdbcFacts(Types.TIME, 15, 6, 15, "TIME '")),
  /** Microseconds since 1970 on a wall clock. */
  TIMESTAMP(
      "TIMESTAMP",
      TypeFamily.DATETIME,
      Layout.LONG,
      64,
      LocalDateTime.class,
      new JdbcFacts(Types.TIMESTAMP, 26, 6, 26, "TIMESTAMP '"),
      "datetime",
      "timestamp_ntz"),
  /** Microseconds since 1970 in UTC. */
  TIMESTAMPTZ(
      "TIMESTAMP WITH TIME ZONE",
      TypeFamily.DATETIME,
      Layout.LONG,
      64,
      Instant.class,
      new JdbcFacts(Types.TIMESTAMP_WITH_TIMEZONE, 32, 6, 32, "'"),
      "timestamptz",
      "timestamp_tz",
      "timestamp_ltz",
      "timestamp_with_local_time_zone"),
  /** Three children: months, days and microseconds. A table stores it as such a struct. */
  INTERVAL(
      "INTERVAL",
      TypeFamily.INTERVAL,
      Layout.STRUCT,
      0,
      Interval.class,
      new JdbcFacts(Types.OTHER, 49, 6, 49, null)),
  /** One child for each field. A value lists the fields' values. */
  STRUCT(
      "STRUCT",
      TypeFamily.NESTED,
      Layout.STRUCT,
      0,
      List.class,
      new JdbcFacts(Types.STRUCT, 0, 0, JdbcFacts.UNLIMITED, null)),
  /** One child, the elements. */
  LIST(
      "ARRAY",
      TypeFamily.NESTED,
      Layout.REPEATED,
      0,
      List.class,
      new JdbcFacts(Types.ARRAY, 0, 0, JdbcFacts.UNLIMITED, null)),
  /** Two children, keys and values. A value keeps their stored order. */
  MAP(
      "MAP",
      TypeFamily.NESTED,
      Layout.REPEATED,
      0,
      Map.class,
      new JdbcFacts(Types.OTHER, 0, 0, JdbcFacts.UNLIMITED, null));

  /** Which arrays of a vector hold the values. Few layouts mean few kernels to write and warm. */
  public enum Layout {
    LONG,
    DOUBLE,
    /** A start and a length for each row, into one byte array. */
    BYTES,
    /** A start and a length for each row, into the children. */
    REPEATED,
    /** Children whose rows line up with this vector's. */
    STRUCT
  }

  /** What may follow a type's name in parentheses. */
  public enum Modifiers {
    NONE,
    LENGTH,
    PRECISION_AND_SCALE
  }

  private final String sqlName;
  private final TypeFamily family;
  private final Layout layout;
  private final int bits;
  private final Class<?> valueClass;
  private final JdbcFacts jdbc;
  private final List<String> aliases;

  TypeKind(
      String sqlName,
      TypeFamily family,
      Layout layout,
      int bits,
      Class<?> valueClass,
      JdbcFacts jdbc,
      String... aliases) {
    this.sqlName = sqlName;
    this.family = family;
    this.layout = layout;
    this.bits = bits;
    this.valueClass = valueClass;
    this.jdbc = jdbc;
    this.aliases = List.of(aliases);
  }

  public String sqlName() {
    return sqlName;
  }

  /** Its other names in SQL, in lower case. */
  public List<String> aliases() {
    return aliases;
  }

  public TypeFamily family() {
    return family;
  }

  public Layout layout() {
    return layout;
  }

  /** The width that holds every value, though a vector may use more; 0 if it varies. */
  public int bits() {
    return bits;
  }

  /** The class of a single value: a literal, a parameter or a cell. */
  public Class<?> valueClass() {
    return valueClass;
  }

  public JdbcFacts jdbc() {
    return jdbc;
  }

  public Modifiers modifiers() {
    return switch (family) {
      case TEXT, BINARY -> Modifiers.LENGTH;
      case DECIMAL -> Modifiers.PRECISION_AND_SCALE;
      case NULL, BOOLEAN, INTEGER, FLOATING_POINT, UUID, DATETIME, INTERVAL, NESTED ->
          Modifiers.NONE;
    };
  }

  /** The kinds that a value converts to implicitly, the best first. */
  public List<TypeKind> promotions() {
    return switch (this) {
      case INT -> List.of(BIGINT, DECIMAL, DOUBLE);
      case BIGINT -> List.of(DECIMAL, DOUBLE);
      case DECIMAL, REAL -> List.of(DOUBLE);
      case DATE -> List.of(TIMESTAMP, TIMESTAMPTZ);
      case TIMESTAMP -> List.of(TIMESTAMPTZ);
      case BINARY -> List.of(VARBINARY);
      case NULL,
          BOOLEAN,
          DOUBLE,
          VARCHAR,
          VARBINARY,
          UUID,
          TIME,
          TIMESTAMPTZ,
          INTERVAL,
          STRUCT,
          LIST,
          MAP ->
          List.of();
    };
  }

  /** The highest number that fits both {@link #bits} and a long. */
  public long maxLong() {
    return bits >= Long.SIZE ? Long.MAX_VALUE : (1L << (bits - 1)) - 1;
  }

  public long minLong() {
    return -maxLong() - 1;
  }

  public boolean isInteger() {
    return family == TypeFamily.INTEGER;
  }

  public boolean isFloatingPoint() {
    return family == TypeFamily.FLOATING_POINT;
  }

  /** An integer or a decimal. */
  public boolean isExact() {
    return isInteger() || family == TypeFamily.DECIMAL;
  }

  public boolean isNumeric() {
    return isExact() || isFloatingPoint();
  }

  public boolean isBinary() {
    return family == TypeFamily.BINARY;
  }

  /** A date or a timestamp. */
  public boolean hasDate() {
    return family == TypeFamily.DATETIME && valueClass != LocalTime.class;
  }

  /** Whether its vectors have children, so that it has no bounds and no index. */
  public boolean isNested() {
    return layout == Layout.STRUCT || layout == Layout.REPEATED;
  }

  /** An array, a map or a struct. */
  public boolean isContainer() {
    return family == TypeFamily.NESTED;
  }
}

package dev.anabranch.storage.type;

/** The families of SQL types, each with its layout in a vector and its Java class as a value. */
public enum TypeKind {
  /** The type of a bare {@code NULL}. */
  NULL(Layout.LONG),
  /** 0 or 1; {@code Boolean}. */
  BOOLEAN(Layout.LONG),
  /** 32 bits; {@code Integer}. {@code SMALLINT} and {@code TINYINT} mean this too. */
  INT(Layout.LONG),
  /** {@code Long}. */
  BIGINT(Layout.LONG),
  /** Held as the double of the same value; {@code Float}. */
  REAL(Layout.DOUBLE),
  /** {@code Double}. */
  DOUBLE(Layout.DOUBLE),
  /** The unscaled value, with a second word only where it needs one; {@code BigDecimal}. */
  DECIMAL(Layout.LONG),
  /** UTF-8; {@code String}. */
  VARCHAR(Layout.BYTES),
  /** {@code byte[]}. */
  VARBINARY(Layout.BYTES),
  /** Iceberg's {@code fixed}: exactly {@code precision} bytes; {@code byte[]}. */
  BINARY(Layout.BYTES),
  /** 16 bytes, big-endian; {@code UUID}. */
  UUID(Layout.BYTES),
  /** Days since 1970; {@code LocalDate}. */
  DATE(Layout.LONG),
  /** Microseconds since midnight; {@code LocalTime}. */
  TIME(Layout.LONG),
  /** Microseconds since 1970 on a wall clock; {@code LocalDateTime}. */
  TIMESTAMP(Layout.LONG),
  /** Microseconds since 1970 in UTC; {@code Instant}. */
  TIMESTAMPTZ(Layout.LONG),
  /** Months; {@code Period}. No table stores one. */
  INTERVAL_MONTHS(Layout.LONG),
  /** Microseconds; {@code Duration}. No table stores one. */
  INTERVAL_MICROS(Layout.LONG),
  /** One child per field; a {@code List} of the fields' values. */
  STRUCT(Layout.STRUCT),
  /** One child, the elements; {@code List}. */
  LIST(Layout.REPEATED),
  /** Two children, keys and values; a {@code Map} in stored order. */
  MAP(Layout.REPEATED);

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

  private final Layout layout;

  TypeKind(Layout layout) {
    this.layout = layout;
  }

  public Layout layout() {
    return layout;
  }

  public boolean isInteger() {
    return this == INT || this == BIGINT;
  }

  public boolean isFloatingPoint() {
    return layout == Layout.DOUBLE;
  }

  public boolean isNumeric() {
    return isInteger() || isFloatingPoint() || this == DECIMAL;
  }

  public boolean isNested() {
    return layout == Layout.REPEATED || layout == Layout.STRUCT;
  }
}

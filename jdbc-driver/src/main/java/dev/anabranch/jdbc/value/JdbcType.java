package dev.anabranch.jdbc.value;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.JdbcFacts;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.util.Locale;

/**
 * A SQL type as JDBC describes it.
 *
 * @param precision digits, characters or bytes
 * @param javaClass what {@code getObject} returns
 */
public record JdbcType(
    int code, String name, int precision, int scale, int displaySize, Class<?> javaClass) {

  private static final int LONGEST_ADDRESS = "ffff:".length() * 8 + "128".length();
  private static final int OFFSET_LENGTH = "+05:30".length();

  public static JdbcType of(DataType type) {
    if (type.isEncoded()) {
      return ofEncoded(type);
    }
    TypeKind kind = type.kind();
    JdbcFacts facts = kind.jdbc();
    int code =
        switch (type.form()) {
          case SMALLINT -> Types.SMALLINT;
          case TINYINT -> Types.TINYINT;
          case CHAR -> Types.CHAR;
          default -> facts.code();
        };
    String name =
        switch (type.form()) {
          case SMALLINT, TINYINT, CHAR, JSONB -> type.form().name();
          case ENUM -> type.toString();
          default -> kind.isNested() ? type.toString() : nameOf(kind);
        };
    if (kind.isInteger()) {
      return new JdbcType(code, name, type.wholeDigits(), 0, type.wholeDigits() + 1, classOf(kind));
    } else if (kind == TypeKind.INTERVAL) {
      Class<?> javaClass =
          type.lacks(Interval.NO_MONTHS)
              ? Duration.class
              : type.lacks(Interval.NO_DAYS | Interval.NO_TIME) ? Period.class : Object.class;
      return new JdbcType(
          code, name, facts.precision(), facts.scale(), facts.displaySize(), javaClass);
    } else if (kind.modifiers() == TypeKind.Modifiers.NONE) {
      int fewer =
          type.precision() == DataType.MAX_TIME_PLACES ? type.precision() + 1 : type.precision();
      return new JdbcType(
          code,
          name,
          facts.precision() - fewer,
          facts.scale() - type.precision(),
          facts.displaySize() - fewer,
          classOf(kind));
    }
    int length = type.precision() == 0 ? JdbcFacts.UNLIMITED : type.precision();
    return new JdbcType(
        code, name, length, type.scale(), length + facts.displaySize(), classOf(kind));
  }

  private static JdbcType ofEncoded(DataType type) {
    if (type.form() == Subtype.Form.TIMETZ) {
      JdbcType time = of(DataType.TIME.withPrecision(type.precision()));
      return new JdbcType(
          Types.TIME_WITH_TIMEZONE,
          type.form().name(),
          time.precision + OFFSET_LENGTH,
          time.scale,
          time.displaySize + OFFSET_LENGTH,
          OffsetTime.class);
    }
    int length =
        type.isAddress()
            ? LONGEST_ADDRESS
            : type.precision() == 0 ? JdbcFacts.UNLIMITED : type.precision();
    boolean flag = type.form() == Subtype.Form.BIT && length == 1;
    return new JdbcType(
        flag ? Types.BIT : Types.OTHER,
        type.form().name(),
        length,
        0,
        length,
        flag ? Boolean.class : String.class);
  }

  public static String nameOf(TypeKind kind) {
    return kind == TypeKind.INT ? "INTEGER" : kind.sqlName();
  }

  /** JDBC prescribes classes of its own for some codes. */
  private static Class<?> classOf(TypeKind kind) {
    return switch (kind.jdbc().code()) {
      case Types.DATE -> Date.class;
      case Types.TIME -> Time.class;
      case Types.TIMESTAMP -> Timestamp.class;
      case Types.TIMESTAMP_WITH_TIMEZONE -> OffsetDateTime.class;
      case Types.STRUCT -> Struct.class;
      case Types.ARRAY -> Array.class;
      default -> kind.valueClass();
    };
  }

  /**
   * The type that a caller means by a bare name; one that we do not know is left to the statement.
   */
  public static DataType named(String name) {
    for (TypeKind kind : TypeKind.values()) {
      if (kind.sqlName().equalsIgnoreCase(name)) {
        return widest(kind);
      }
    }
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "BOOL" -> DataType.BOOLEAN;
      case "INTEGER", "SMALLINT", "TINYINT" -> DataType.INT;
      case "DOUBLE PRECISION", "FLOAT" -> DataType.DOUBLE;
      case "NUMERIC" -> widest(TypeKind.DECIMAL);
      case "CHAR", "TEXT", "STRING" -> DataType.VARCHAR;
      case "TIMESTAMPTZ" -> DataType.TIMESTAMPTZ;
      default -> DataType.NULL;
    };
  }

  /** The kind with the most digits or no limit on its length, and with parts of no type yet. */
  public static DataType widest(TypeKind kind) {
    if (kind == TypeKind.DECIMAL) {
      return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);
    } else if (kind == TypeKind.LIST) {
      return DataType.list(DataType.NULL);
    }
    return kind == TypeKind.MAP ? DataType.map(DataType.NULL, DataType.NULL) : DataType.of(kind);
  }

  public boolean isSigned() {
    return Number.class.isAssignableFrom(javaClass);
  }
}

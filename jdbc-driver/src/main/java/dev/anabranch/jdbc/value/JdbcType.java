package dev.anabranch.jdbc.value;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.JdbcFacts;
import dev.anabranch.storage.type.TypeKind;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Locale;

/**
 * A SQL type as JDBC describes it.
 *
 * @param precision digits, characters or bytes
 * @param javaClass what {@code getObject} returns
 */
public record JdbcType(
    int code, String name, int precision, int scale, int displaySize, Class<?> javaClass) {

  public static JdbcType of(DataType type) {
    TypeKind kind = type.kind();
    JdbcFacts facts = kind.jdbc();
    int code = facts.code();
    String name = kind.isNested() ? type.toString() : nameOf(kind);
    Class<?> javaClass = classOf(kind);
    if (kind.modifiers() == TypeKind.Modifiers.NONE) {
      return new JdbcType(
          code, name, facts.precision(), facts.scale(), facts.displaySize(), javaClass);
    }
    int length = type.precision() == 0 ? JdbcFacts.UNLIMITED : type.precision();
    return new JdbcType(
        code,
        name,
        length,
        type.isJson() ? 0 : type.scale(),
        length + facts.displaySize(),
        javaClass);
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

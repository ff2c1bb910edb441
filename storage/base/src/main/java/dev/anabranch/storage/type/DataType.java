package dev.anabranch.storage.type;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Subtype.Form;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Any value may be null: {@code NOT NULL} belongs to a table's column.
 *
 * @param precision a decimal's digits; a declared length; how many of its six places a time lacks;
 *     or the parts that an {@linkplain Interval#NO_MONTHS interval} lacks. Otherwise 0
 * @param scale a decimal's places
 * @param fields a struct's fields, a list's element, or a map's key and value
 */
public record DataType(
    TypeKind kind, int precision, int scale, List<Field> fields, Subtype subtype) {
  public static final int MAX_TIME_PLACES = 6;
  public static final int MAX_DECIMAL_DIGITS = 38;

  /** Each array or map takes two levels of a Parquet schema, and our reader accepts 256. */
  public static final int MAX_NESTING = 100;

  public static final DataType NULL = of(TypeKind.NULL);
  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final DataType INT = of(TypeKind.INT);
  public static final DataType BIGINT = of(TypeKind.BIGINT);
  public static final DataType REAL = of(TypeKind.REAL);
  public static final DataType DOUBLE = of(TypeKind.DOUBLE);
  public static final DataType VARCHAR = of(TypeKind.VARCHAR);

  public static final DataType JSON = VARCHAR.as(Form.JSON);
  public static final DataType JSONB = VARCHAR.as(Form.JSONB);
  public static final DataType VARBIT = VARCHAR.as(Form.VARBIT);
  public static final DataType TIMETZ = VARCHAR.as(Form.TIMETZ);
  public static final DataType INET = VARCHAR.as(Form.INET);
  public static final DataType CIDR = VARCHAR.as(Form.CIDR);
  public static final DataType VARBINARY = of(TypeKind.VARBINARY);
  public static final DataType UUID = of(TypeKind.UUID);
  public static final DataType DATE = of(TypeKind.DATE);
  public static final DataType TIME = of(TypeKind.TIME);
  public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final DataType INTERVAL =
      new DataType(
          TypeKind.INTERVAL,
          0,
          0,
          List.of(new Field("months", INT), new Field("days", INT), new Field("micros", BIGINT)));

  public DataType {
    fields = List.copyOf(fields);
  }

  public DataType(TypeKind kind, int precision, int scale, List<Field> fields) {
    this(kind, precision, scale, fields, Subtype.NONE);
  }

  public static DataType interval(int absentParts) {
    return INTERVAL.withPrecision(absentParts);
  }

  /** The type with no length, precision or parts. */
  public static DataType of(TypeKind kind) {
    return kind == TypeKind.INTERVAL ? INTERVAL : new DataType(kind, 0, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision) {
      throw SqlState.INVALID_ARGUMENT.error(
          "DECIMAL(%d,%d) is not a type: the precision is 1 to 38, and the scale 0 to the precision.",
          precision, scale);
    }
    return new DataType(TypeKind.DECIMAL, precision, scale, List.of());
  }

  public static DataType varchar(int maxCharacters) {
    return new DataType(TypeKind.VARCHAR, maxCharacters, 0, List.of());
  }

  public static DataType binary(int length) {
    return new DataType(TypeKind.BINARY, length, 0, List.of());
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(TypeKind.STRUCT, 0, 0, fields);
  }

  public static DataType list(DataType element) {
    return new DataType(TypeKind.LIST, 0, 0, List.of(new Field("element", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(
        TypeKind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
  }

  public TypeKind.Layout layout() {
    return kind.layout();
  }

  public DataType withPrecision(int other) {
    return new DataType(kind, other, scale, fields, subtype);
  }

  public DataType as(Subtype other) {
    return new DataType(kind, precision, scale, fields, other);
  }

  public DataType as(Form form) {
    return as(Subtype.of(form));
  }

  /** The same type, with each of its parts changed. */
  public DataType mapParts(UnaryOperator<DataType> change) {
    return new DataType(
        kind,
        precision,
        scale,
        fields.stream().map(part -> new Field(part.name(), change.apply(part.type()))).toList(),
        subtype);
  }

  /** The type that holds any value of its kind; for a decimal, of its digits. */
  public DataType unrestricted() {
    return kind.isContainer() || kind == TypeKind.DECIMAL || kind == TypeKind.BINARY
        ? as(Subtype.NONE)
        : of(kind);
  }

  public Form form() {
    return subtype.form();
  }

  public boolean isJson() {
    return form() == Form.JSON || form() == Form.JSONB;
  }

  /** Whether any text up to its length is a value of it, unchanged. */
  public boolean isPlainText() {
    return kind == TypeKind.VARCHAR && form() == Form.NONE;
  }

  /** Whether its values sort otherwise than the text that they are stored as. */
  public boolean hasOwnOrder() {
    return form() == Form.ENUM || form() == Form.JSONB || form() == Form.TIMETZ || isAddress();
  }

  public boolean isBits() {
    return form() == Form.BIT || form() == Form.VARBIT;
  }

  public boolean isAddress() {
    return form() == Form.INET || form() == Form.CIDR;
  }

  /**
   * Whether it is stored as text, in one spelling, and is yet no text to functions and operators.
   */
  public boolean isEncoded() {
    return isBits() || isAddress() || form() == Form.TIMETZ;
  }

  /** Whether it is a date or a time of any sort. */
  public boolean isTemporal() {
    return kind.family() == TypeFamily.DATETIME || form() == Form.TIMETZ;
  }

  /** For an interval: whether all these parts are always zero. */
  public boolean lacks(int parts) {
    return (precision & parts) == parts;
  }

  /** The width that holds every value. */
  public int bits() {
    return form() == Form.SMALLINT ? Short.SIZE : form() == Form.TINYINT ? Byte.SIZE : kind.bits();
  }

  public DataType child(int index) {
    return fields.get(index).type();
  }

  /** The digits before the point that an integer or decimal type can hold. */
  public int wholeDigits() {
    return switch (form()) {
      case SMALLINT -> 5;
      case TINYINT -> 3;
      default -> kind.isInteger() ? kind.jdbc().precision() : precision - scale;
    };
  }

  /** A number of this scale as a value of this integer or decimal type; null if it is too large. */
  public @Nullable Number exactValue(BigDecimal scaled) {
    if (kind == TypeKind.DECIMAL) {
      return scaled.precision() <= precision ? scaled : null;
    } else if (scaled.unscaledValue().bitLength() >= bits()) {
      return null;
    } else if (kind.bits() > Integer.SIZE) {
      return scaled.longValue();
    }
    return scaled.intValue();
  }

  /** How many arrays, maps and structs lie within one another here. */
  public int nesting() {
    return fields.stream().mapToInt(field -> field.type().nesting() + 1).max().orElse(0);
  }

  /** Refuses a column whose rows could be written but not read. */
  public static void checkNesting(String column, int levels) {
    if (levels > MAX_NESTING) {
      throw SqlState.TOO_COMPLEX.error(
          "The type of the column '%s' nests %d arrays, maps or structs, and the limit is %d. Flatten it, or store it as JSON.",
          column, levels, MAX_NESTING);
    }
  }

  /** The type as SQL spells it. */
  @Override
  public String toString() {
    return toSql(Names::quoteIfNeeded);
  }

  /** The type as SQL spells it, with the names of structs' fields as {@code quote} writes them. */
  public String toSql(UnaryOperator<String> quote) {
    if (kind.isContainer()) {
      StringJoiner parts = new StringJoiner(", ", kind.sqlName() + "<", ">");
      for (Field field : fields) {
        parts.add(
            (kind == TypeKind.STRUCT ? quote.apply(field.name()) + " " : "")
                + field.type().toSql(quote));
      }
      return parts.toString();
    }
    return switch (form()) {
      case NONE, INTERVAL -> plainSql();
      case CHAR -> precision == 0 ? "BPCHAR" : "CHAR(" + precision + ")";
      case ENUM -> subtype.name();
      case BIT -> "BIT(" + precision + ")";
      case VARBIT -> precision == 0 ? "BIT VARYING" : "BIT VARYING(" + precision + ")";
      case TIMETZ -> precision == 0 ? "TIMETZ" : "TIMETZ(" + (MAX_TIME_PLACES - precision) + ")";
      case SMALLINT, TINYINT, NUMERIC, JSON, JSONB, INET, CIDR -> form().name();
    };
  }

  private String plainSql() {
    if (kind == TypeKind.INTERVAL && precision != 0) {
      return lacks(Interval.NO_MONTHS)
          ? "INTERVAL DAY TO SECOND"
          : lacks(Interval.NO_DAYS | Interval.NO_TIME) ? "INTERVAL YEAR TO MONTH" : "INTERVAL";
    } else if (kind.family() == TypeFamily.DATETIME && precision != 0) {
      return kind.sqlName().replaceFirst("\\w+", "$0(" + (MAX_TIME_PLACES - precision) + ")");
    }
    return kind.sqlName()
        + switch (kind.modifiers()) {
          case NONE -> "";
          case LENGTH -> precision == 0 ? "" : "(" + precision + ")";
          case PRECISION_AND_SCALE -> "(" + precision + "," + scale + ")";
        };
  }
}

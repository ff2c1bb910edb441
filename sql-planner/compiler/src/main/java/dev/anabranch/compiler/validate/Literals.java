package dev.anabranch.compiler.validate;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.StructValue;
import dev.anabranch.storage.type.TypeFamily;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.util.BitString;
import org.jspecify.annotations.Nullable;

/** Gives types to a statement's literals and parameter values. */
public final class Literals {
  private static final int LONGEST_NUMBER = 2000;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,99}(\\.\\d{0,99})?|\\.\\d{1,99})([eE][-+]?\\d{1,2})?");

  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  private Literals() {}

  public static Literal bigint(long value) {
    return new Literal(value, DataType.BIGINT);
  }

  public static Literal text(String value) {
    return new Literal(value, DataType.VARCHAR);
  }

  public static Expr of(SqlLiteral literal, Namespace namespace) {
    if (literal instanceof SqlNumericLiteral number) {
      BigDecimal value = number.getValueAs(BigDecimal.class);
      if (!number.isExact()) {
        return approximate(value);
      }
      return number.isInteger() ? exact(value) : decimal(value);
    } else if (literal instanceof SqlCharStringLiteral) {
      return text(literal.getValueAs(String.class));
    } else if (literal instanceof SqlBinaryStringLiteral bytes) {
      if (bytes.getValueAs(BitString.class).getBitCount() % Byte.SIZE != 0) {
        throw SqlState.SYNTAX_ERROR.error("X'...' needs two digits for each byte.");
      }
      return new Literal(bytes.getValueAs(byte[].class), DataType.VARBINARY);
    } else if (Intervals.isLiteral(literal)) {
      return Intervals.of(literal);
    } else if (literal instanceof SqlUnknownLiteral tagged) {
      Literal text = text(tagged.getValue());
      DataType type = typeOfTag(tagged.tag);
      return type.kind().family() == TypeFamily.DATETIME && RelativeTimes.isOne(text)
          ? Exprs.cast(RelativeTimes.valueOf(text), type)
          : parse(tagged.getValue(), type, namespace);
    }
    return switch (literal.getTypeName()) {
      case NULL -> new Literal(null, DataType.NULL);
      case BOOLEAN -> new Literal(literal.getValue(), DataType.BOOLEAN);
      default -> throw SqlState.SYNTAX_ERROR.error("%s is not a value.", literal.getValue());
    };
  }

  private static DataType typeOfTag(String tag) {
    String name =
        Names.fold(tag).replace(" with local time zone", "tz").replace(" with time zone", "tz");
    return TypeNames.named(name, -1, -1);
  }

  private static Literal parse(String text, DataType type, Namespace namespace) {
    return new Literal(namespace.evaluate(Exprs.cast(text(text), type)), type);
  }

  /** The narrowest of {@code INT}, {@code BIGINT}, {@code DECIMAL} and {@code DOUBLE} that fits. */
  public static Literal exact(BigDecimal value) {
    int bits = value.scale() == 0 ? value.unscaledValue().bitLength() : Integer.MAX_VALUE;
    if (bits < Integer.SIZE) {
      return new Literal(value.intValue(), DataType.INT);
    }
    return bits < Long.SIZE ? bigint(value.longValue()) : decimal(value);
  }

  private static Literal decimal(BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    long digits = Math.max((long) value.precision() - value.scale(), 0) + scale;
    return digits > DataType.MAX_DECIMAL_DIGITS
        ? approximate(value)
        : new Literal(value.setScale(scale), DataType.decimal((int) Math.max(digits, 1), scale));
  }

  private static Literal approximate(BigDecimal value) {
    if (Double.isInfinite(value.doubleValue())) {
      throw SqlState.OVERFLOW.error("The number %.3e is too large for DOUBLE.", value);
    } else if (value.doubleValue() == 0 && value.signum() != 0) {
      throw SqlState.OVERFLOW.error("The number %.3e is too near zero for DOUBLE.", value);
    }
    return new Literal(value.doubleValue(), DataType.DOUBLE);
  }

  /** A text literal parsed as a number; any other expression unchanged. */
  static Expr asNumber(Expr value) {
    if (value instanceof Literal literal
        && !value.type().isEncoded()
        && literal.value() instanceof String text
        && text.length() <= LONGEST_NUMBER
        && NUMBER.matcher(text.strip()).matches()) {
      BigDecimal number = new BigDecimal(text.strip());
      return INTEGER.matcher(text.strip()).matches() ? exact(number) : decimal(number);
    }
    return value;
  }

  /** The value of an integer or decimal literal; null for anything else. */
  public static @Nullable BigDecimal exactValue(Expr expression) {
    Object value = expression instanceof Literal literal ? literal.value() : null;
    if (value instanceof Integer || value instanceof Long) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    return value instanceof BigDecimal decimal ? decimal : null;
  }

  /** The same number as a Java value of an integer or decimal type; null if that cannot hold it. */
  public static @Nullable Object fit(BigDecimal value, DataType type) {
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      return null;
    }
    return type.kind().isExact() ? type.exactValue(value.setScale(type.scale())) : null;
  }

  /** A parameter's value, in one of the classes that {@code TypeKind} lists. */
  public static Literal ofValue(@Nullable Object value, Namespace namespace) {
    if (value instanceof List<?> list) {
      List<Expr> elements = list.stream().<Expr>map(each -> ofValue(each, namespace)).toList();
      Expr array = Functions.call("array", elements);
      return new Literal(namespace.evaluate(array), array.type());
    } else if (value instanceof StructValue struct) {
      Expr row =
          Functions.call(
              "row", struct.fields().stream().<Expr>map(each -> ofValue(each, namespace)).toList());
      return new Literal(namespace.evaluate(row), row.type());
    } else if (value instanceof Map<?, ?> entries) {
      Expr map =
          Functions.call(
              "map",
              ofValue(new ArrayList<>(entries.keySet()), namespace),
              ofValue(new ArrayList<>(entries.values()), namespace));
      return new Literal(namespace.evaluate(map), map.type());
    }
    return value == null ? new Literal(null, DataType.NULL) : ofScalar(value);
  }

  /** A parameter's value that is not nested. */
  public static Literal ofScalar(Object value) {
    return value instanceof BigDecimal number ? decimal(number) : new Literal(value, typeOf(value));
  }

  private static DataType typeOf(Object value) {
    return switch (value.getClass().getSimpleName()) {
      case "Boolean" -> DataType.BOOLEAN;
      case "Integer" -> DataType.INT;
      case "Long" -> DataType.BIGINT;
      case "Float" -> DataType.REAL;
      case "Double" -> DataType.DOUBLE;
      case "String" -> DataType.VARCHAR;
      case "byte[]" -> DataType.VARBINARY;
      case "UUID" -> DataType.UUID;
      case "LocalDate" -> DataType.DATE;
      case "LocalTime" -> DataType.TIME;
      case "LocalDateTime" -> DataType.TIMESTAMP;
      case "Instant" -> DataType.TIMESTAMPTZ;
      case "Interval" -> ((Interval) value).type();
      default ->
          throw SqlState.NOT_SUPPORTED.error(
              "A parameter of class %s is not supported.", value.getClass().getName());
    };
  }
}

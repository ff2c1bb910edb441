package dev.anabranch.engine.function.cast;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Jsonb;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts single Java values between types that {@code Coercions.canCast} allows. */
public record ValueCast(Expr.Cast.Mode mode, ZoneId zone) {
  private static final int UUID_BYTES = 16;

  public @Nullable Object convert(@Nullable Object value, DataType from, DataType to) {
    if (value == null || from.equals(to)) {
      return value;
    }
    try {
      if (to.isEncoded()) {
        return encode(value, from, to);
      } else if (from.isEncoded()) {
        return decode((String) value, from, to);
      }
      return from.kind() == TypeKind.VARCHAR
          ? fromText((String) value, to)
          : convertPresent(value, from, to);
    } catch (AnabranchException e) {
      if (mode == Expr.Cast.Mode.TRY) {
        return null;
      }
      throw e;
    }
  }

  private String encode(Object value, DataType from, DataType to) {
    if (to.isBits()) {
      return BitStrings.sized(
          BitStrings.of(value, to.precision()), to, mode == Expr.Cast.Mode.ASSIGNMENT);
    } else if (to.form() == Subtype.Form.INET) {
      return IpAddress.parse((String) value).asInet();
    } else if (to.form() == Subtype.Form.CIDR) {
      return (from.isAddress()
              ? IpAddress.parse((String) value).network()
              : IpAddress.parseNetwork((String) value))
          .withLength();
    } else if (Infinity.signOf(value) != 0) {
      throw SqlState.DATETIME_OVERFLOW.error("An infinite timestamp has no time of day.");
    }
    OffsetTime time =
        value instanceof String text
            ? TimeParser.parseZoned(text, zone)
            : value instanceof Instant instant
                ? OffsetTime.ofInstant(instant, zone)
                : ((LocalTime) value).atOffset(ZonedTimes.offsetNow(zone));
    return ZonedTimes.text(
        ((LocalTime)
                TimePlaces.rounded(time.toLocalTime(), DataType.TIME.withPrecision(to.precision())))
            .atOffset(time.getOffset()));
  }

  private Object decode(String stored, DataType from, DataType to) {
    if (to.kind().isInteger()) {
      return BitStrings.toInteger(stored, to);
    }
    return fromText(from.isAddress() ? IpAddress.parse(stored).withLength() : stored, to);
  }

  private Object fromText(String text, DataType to) {
    return switch (to.kind().family()) {
      case BOOLEAN -> ScalarParser.parseBoolean(text);
      case INTEGER, DECIMAL -> unrounded(ScalarParser.parseExact(text, to), to);
      case FLOATING_POINT -> ScalarParser.parseFloating(text, to);
      case TEXT -> toText(text, to);
      case BINARY -> sized(ScalarParser.parseBytes(text), to);
      case UUID -> ScalarParser.parseUuid(text);
      case DATETIME -> TimePlaces.rounded(TimeParser.parse(text, to, zone), to);
      case INTERVAL -> IntervalParser.parse(text);
      case NULL, NESTED -> {
        if (to.kind() != TypeKind.LIST) {
          throw SqlState.CANNOT_CAST.error("There is no cast from VARCHAR to %s.", to);
        }
        yield convertParts(ArrayParser.elements(text), DataType.list(DataType.VARCHAR), to);
      }
    };
  }

  private Object convertPresent(Object value, DataType from, DataType to) {
    if (from.kind().hasDate() && to.kind().hasDate() && Infinity.signOf(value) != 0) {
      return Infinity.value(to.kind(), Infinity.signOf(value));
    }
    return switch (to.kind()) {
      case BOOLEAN -> ((Number) value).doubleValue() != 0;
      case INT, BIGINT, DECIMAL ->
          mode != Expr.Cast.Mode.ASSIGNMENT && from.kind().isFloatingPoint()
              ? exact(toDecimal(value, to), to)
              : unrounded(toDecimal(value, to), to);
      case REAL -> toReal(number(value));
      case DOUBLE -> number(value).doubleValue();
      case VARCHAR ->
          toText(
              to.isJson()
                  ? JsonText.of(value, from, zone).toString()
                  : ValueText.of(value, from, zone),
              to);
      case VARBINARY, BINARY ->
          sized(
              value instanceof UUID
                  ? Values.getBytes(Values.single(from, value), 0)
                  : (byte[]) value,
              to);
      case UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(sized((byte[]) value, DataType.binary(UUID_BYTES)));
        yield new UUID(bytes.getLong(), bytes.getLong());
      }
      case DATE -> wallClock(value).toLocalDate();
      case TIME -> TimePlaces.rounded(timeOfDay(value), to);
      case TIMESTAMP -> TimePlaces.rounded(wallClock(value), to);
      case TIMESTAMPTZ ->
          TimePlaces.rounded(
              value instanceof Instant ? value : TimeParser.instant(wallClock(value), zone), to);
      case INTERVAL -> toInterval(value);
      case LIST, STRUCT -> convertParts((List<?>) value, from, to);
      case MAP -> convertEntries((Map<?, ?>) value, from, to);
      case NULL -> value;
    };
  }

  /** Text for JSON must be JSON already. */
  private String toText(String text, DataType to) {
    if (to.isJson()) {
      JsonNode parsed = JsonText.parse(text);
      return to.form() == Subtype.Form.JSONB ? Jsonb.text(parsed) : text;
    } else if (to.form() == Subtype.Form.ENUM && !to.subtype().labels().contains(text)) {
      throw SqlState.INVALID_CAST.error(
          "'%s' is not a value of the enum %s. It has: %s.",
          Failures.shorten(text), to, Failures.shorten(String.join(", ", to.subtype().labels())));
    }
    String fitted = sized(text, to);
    int end = fitted.length();
    while (to.form() == Subtype.Form.CHAR && end > 0 && fitted.charAt(end - 1) == ' ') {
      end--;
    }
    return fitted.substring(0, end);
  }

  private LocalTime timeOfDay(Object value) {
    if (Infinity.signOf(value) != 0) {
      throw SqlState.DATETIME_OVERFLOW.error("An infinite timestamp has no time of day.");
    } else if (value instanceof Interval interval) {
      return Micros.toTime(interval.restOfDay());
    }
    return value instanceof LocalTime time ? time : wallClock(value).toLocalTime();
  }

  private static Interval toInterval(Object value) {
    if (value instanceof List<?> parts) {
      if (parts.stream().anyMatch(Objects::isNull)) {
        throw SqlState.NULL_NOT_ALLOWED.error("No part of an interval can be null.");
      }
      return new Interval((Integer) parts.get(0), (Integer) parts.get(1), (Long) parts.get(2));
    }
    return value instanceof LocalTime time ? new Interval(0, 0, Micros.of(time)) : (Interval) value;
  }

  /** A type with a declared scale rounds, and one without must keep every digit. */
  private static Object unrounded(BigDecimal value, DataType to) {
    if (to.form() == Subtype.Form.NUMERIC
        && value.scale() > to.scale()
        && value.stripTrailingZeros().scale() > to.scale()) {
      throw SqlState.OVERFLOW.error(
          "%s has more than the %d places of a NUMERIC with no scale. Declare one, such as NUMERIC(38,20), or round the value.",
          Failures.shorten(value.toString()), to.scale());
    }
    return exact(value, to);
  }

  private static Number number(Object value) {
    return value instanceof Boolean truth ? (Number) (truth ? 1 : 0) : (Number) value;
  }

  /** A float rounds to an integer half to even, and to a decimal from its shortest digits. */
  private static BigDecimal toDecimal(Object value, DataType to) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (!(value instanceof Double || value instanceof Float)) {
      return BigDecimal.valueOf(number(value).longValue());
    }
    double real = number(value).doubleValue();
    if (!Double.isFinite(real)) {
      throw Failures.overflow(value, to);
    }
    return to.kind().isInteger()
        ? new BigDecimal(Math.rint(real))
        : new BigDecimal(value.toString());
  }

  private static Object exact(BigDecimal value, DataType to) {
    return requireNonNull(to.exactValue(Decimals.fit(value, to)));
  }

  private static float toReal(Number value) {
    if (Float.isInfinite(value.floatValue()) && Double.isFinite(value.doubleValue())) {
      throw Failures.overflow(value, DataType.REAL);
    }
    return value.floatValue();
  }

  private LocalDateTime wallClock(Object value) {
    if (value instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  /** Even an assignment may drop trailing spaces. */
  private String sized(String text, DataType to) {
    if (to.precision() == 0 || text.codePointCount(0, text.length()) <= to.precision()) {
      return text;
    }
    int end = text.offsetByCodePoints(0, to.precision());
    if (mode == Expr.Cast.Mode.ASSIGNMENT && text.chars().skip(end).anyMatch(c -> c != ' ')) {
      throw SqlState.STRING_TOO_LONG.error(
          "'%s' is too long for %s. Shorten it, or widen the column.", Failures.shorten(text), to);
    }
    return text.substring(0, end);
  }

  private static byte[] sized(byte[] bytes, DataType to) {
    if (to.precision() > 0
        && (to.kind() == TypeKind.BINARY
            ? bytes.length != to.precision()
            : bytes.length > to.precision())) {
      throw SqlState.STRING_TOO_LONG.error(
          "A value of %d bytes does not fit %s.", bytes.length, to);
    }
    return bytes;
  }

  private List<@Nullable Object> convertParts(List<?> parts, DataType from, DataType to) {
    List<@Nullable Object> converted = new ArrayList<>(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      int child = to.kind() == TypeKind.STRUCT ? i : 0;
      converted.add(convert(parts.get(i), from.child(child), to.child(child)));
    }
    return converted;
  }

  private Map<Object, @Nullable Object> convertEntries(
      Map<?, ?> entries, DataType from, DataType to) {
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      Object key = convert(entry.getKey(), from.child(0), to.child(0));
      if (key == null || converted.containsKey(key)) {
        throw SqlState.INVALID_CAST.error("As %s, this map would have a null or repeated key.", to);
      }
      converted.put(key, convert(entry.getValue(), from.child(1), to.child(1)));
    }
    return converted;
  }
}

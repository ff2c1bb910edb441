package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The one text form of each value: what a cast to {@code VARCHAR} and {@code getString} give. */
public final class ValueText {
  private ValueText() {}

  /** The text of a row in any encoding, or null if the row is. */
  public static @Nullable String of(Vector vector, int row, ZoneId zone) {
    Object value = Values.get(vector, row);
    return value == null ? null : of(value, vector.type(), zone);
  }

  /** The text of a Java value of this type. */
  public static String of(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "NULL";
    } else if (type.kind().hasDate() && Infinity.signOf(value) != 0) {
      return Infinity.signOf(value) > 0 ? "infinity" : "-infinity";
    }
    return switch (type.kind()) {
      case NULL, BOOLEAN, INT, BIGINT, VARCHAR, UUID -> value.toString();
      case REAL, DOUBLE -> floating((Number) value);
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case VARBINARY, BINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
      case DATE -> dated((LocalDate) value, "");
      case TIME -> clock(Micros.of((LocalTime) value));
      case TIMESTAMP -> timestamp((LocalDateTime) value, "");
      case TIMESTAMPTZ -> zoned(((Instant) value).atZone(zone));
      case INTERVAL -> interval((Interval) value);
      case LIST, MAP, STRUCT -> nested(value, type, zone);
    };
  }

  /** Java's digits, with an exponent only for very large and very small numbers. */
  private static String floating(Number number) {
    String text = number.toString();
    double magnitude = Math.abs(number.doubleValue());
    if (text.indexOf('E') < 0 || magnitude < 1e-4 || magnitude >= 1e15) {
      return text;
    }
    String plain = new BigDecimal(text).stripTrailingZeros().toPlainString();
    return plain.indexOf('.') < 0 ? plain + ".0" : plain;
  }

  /** The era comes last, after the time and the offset. */
  private static String dated(LocalDate date, String rest) {
    if (date.getYear() > 0) {
      return (date.getYear() > 9999 ? date.toString().substring(1) : date.toString()) + rest;
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s BC",
        1 - date.getYear(),
        date.getMonthValue(),
        date.getDayOfMonth(),
        rest);
  }

  private static String timestamp(LocalDateTime time, String offset) {
    return dated(time.toLocalDate(), " " + clock(Micros.of(time.toLocalTime())) + offset);
  }

  private static String zoned(ZonedDateTime time) {
    String offset = time.getOffset().getTotalSeconds() == 0 ? "+00" : time.getOffset().getId();
    return timestamp(
        time.toLocalDateTime(), offset.endsWith(":00") ? offset.substring(0, 3) : offset);
  }

  /** Without its sign. */
  private static String clock(long micros) {
    long seconds = Math.abs(micros / Micros.PER_SECOND);
    StringBuilder text = new StringBuilder();
    for (long part : new long[] {seconds / 3600, seconds / 60 % 60, seconds % 60}) {
      text.append(text.isEmpty() ? "" : ":").append(part < 10 ? "0" : "").append(part);
    }
    long fraction = Math.abs(micros % Micros.PER_SECOND);
    if (fraction != 0) {
      text.append(
          BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1));
    }
    return text.toString();
  }

  /** A part that follows a negative one shows its plus sign. */
  private static String interval(Interval value) {
    StringJoiner parts = new StringJoiner(" ");
    int[] counts = {value.months() / 12, value.months() % 12, value.days()};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        parts.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    if (value.micros() != 0 || parts.length() == 0) {
      parts.add((value.micros() < 0 ? "-" : plus) + clock(value.micros()));
    }
    return parts.toString();
  }

  private static String nested(Object value, DataType type, ZoneId zone) {
    StringJoiner parts = new StringJoiner(", ");
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, item) ->
              parts.add(of(key, type.child(0), zone) + "=" + of(item, type.child(1), zone)));
      return "{" + parts + "}";
    }
    List<?> items = (List<?>) value;
    boolean struct = type.kind() == TypeKind.STRUCT;
    for (int i = 0; i < items.size(); i++) {
      Field field = type.fields().get(struct ? i : 0);
      parts.add((struct ? field.name() + "=" : "") + of(items.get(i), field.type(), zone));
    }
    return struct ? "{" + parts + "}" : "[" + parts + "]";
  }
}

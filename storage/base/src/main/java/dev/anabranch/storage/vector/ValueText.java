package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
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
    }
    return switch (type.kind()) {
      case NULL, BOOLEAN, INT, BIGINT, VARCHAR, UUID -> value.toString();
      case REAL, DOUBLE -> floating((Number) value);
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case VARBINARY, BINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
      case DATE -> date((LocalDate) value);
      case TIME -> clock(Micros.of((LocalTime) value));
      case TIMESTAMP -> timestamp((LocalDateTime) value);
      case TIMESTAMPTZ -> zoned(((Instant) value).atZone(zone));
      case INTERVAL_MONTHS -> months(((Period) value).toTotalMonths());
      case INTERVAL_MICROS -> duration(Micros.of((Duration) value));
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

  private static String date(LocalDate date) {
    return date.getYear() > 9999 ? date.toString().substring(1) : date.toString();
  }

  private static String timestamp(LocalDateTime time) {
    return date(time.toLocalDate()) + " " + clock(Micros.of(time.toLocalTime()));
  }

  private static String zoned(ZonedDateTime time) {
    String offset = time.getOffset().getTotalSeconds() == 0 ? "+00" : time.getOffset().getId();
    return timestamp(time.toLocalDateTime())
        + (offset.endsWith(":00") ? offset.substring(0, 3) : offset);
  }

  private static String clock(long micros) {
    long seconds = micros / Micros.PER_SECOND;
    StringBuilder text = new StringBuilder();
    for (long part : new long[] {seconds / 3600, seconds / 60 % 60, seconds % 60}) {
      text.append(text.isEmpty() ? "" : ":").append(part < 10 ? "0" : "").append(part);
    }
    long fraction = micros % Micros.PER_SECOND;
    if (fraction != 0) {
      text.append(
          BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1));
    }
    return text.toString();
  }

  private static String months(long months) {
    String years = counted(months / 12, "year");
    String rest = counted(months % 12, "mon");
    return months / 12 == 0 ? rest : months % 12 == 0 ? years : years + " " + rest;
  }

  private static String duration(long micros) {
    long days = micros / Micros.PER_DAY;
    long rest = micros % Micros.PER_DAY;
    String time = (rest < 0 ? "-" : "") + clock(Math.abs(rest));
    return days == 0 ? time : rest == 0 ? counted(days, "day") : counted(days, "day") + " " + time;
  }

  private static String counted(long count, String unit) {
    return count + " " + unit + (count == 1 ? "" : "s");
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

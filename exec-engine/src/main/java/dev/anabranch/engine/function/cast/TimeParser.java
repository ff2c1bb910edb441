package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and time zones written in ISO order. */
public final class TimeParser {
  private static final int LONGEST = 100;
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(?<year>[+-]?\\d{4,6})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)(?:[Tt]| +|$))?"
              + "(?:(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?<fraction>\\.\\d+)?)?)?"
              + " *(?<zone>[-+A-Za-z][-+:/\\w]*)?");
  private static final Pattern COMPACT_DATE = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");

  private TimeParser() {}

  /** A zone in the text counts only for a {@code TIMESTAMP WITH TIME ZONE}. */
  static Object parse(String text, DataType to, ZoneId sessionZone) {
    String stripped = text.length() > LONGEST ? "" : text.strip();
    Matcher parts =
        FORM.matcher(
            stripped.length() == 8
                ? COMPACT_DATE.matcher(stripped).replaceFirst("$1-$2-$3")
                : stripped);
    if (!parts.matches() || parts.group(to.kind() == TypeKind.TIME ? "hour" : "year") == null) {
      throw invalid(text, to);
    }
    try {
      ZoneId zone = parts.group("zone") == null ? sessionZone : zoneOf(parts.group("zone"));
      LocalTime whole =
          LocalTime.of(number(parts, "hour"), number(parts, "minute"), number(parts, "second"));
      long micros = Micros.of(whole) + fraction(parts.group("fraction"));
      if (to.kind() == TypeKind.TIME) {
        return Micros.toTime(Math.min(micros, Micros.PER_DAY - 1));
      }
      LocalDate date =
          LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
      LocalDateTime time =
          Micros.toDateTime(Micros.of(date.atStartOfDay().plus(micros, ChronoUnit.MICROS)));
      return switch (to.kind()) {
        case DATE -> date;
        case TIMESTAMP -> time;
        case TIMESTAMPTZ -> instant(time, zone);
        default -> throw SqlState.unexpected(to.kind());
      };
    } catch (DateTimeException e) {
      throw invalid(text, to);
    }
  }

  /** A time that the clocks skip or repeat is read as standard time, as PostgreSQL does. */
  public static Instant instant(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  /** A region such as {@code Europe/Paris}, in any case, or an offset east of Greenwich. */
  public static ZoneId zone(String name) {
    try {
      return zoneOf(name);
    } catch (DateTimeException e) {
      throw SqlState.INVALID_TIME_ZONE.error(
          e,
          "'%s' is not a time zone. Use a name such as 'Europe/Paris', or '+02:00'.",
          Failures.shorten(name));
    }
  }

  private static ZoneId zoneOf(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      return switch (name.toUpperCase(Locale.ROOT)) {
        case "Z" -> ZoneOffset.UTC;
        case "EDT" -> ZoneOffset.ofHours(-4);
        case "EST", "CDT" -> ZoneOffset.ofHours(-5);
        case "CST", "MDT" -> ZoneOffset.ofHours(-6);
        case "MST", "PDT" -> ZoneOffset.ofHours(-7);
        case "PST" -> ZoneOffset.ofHours(-8);
        default ->
            ZoneId.of(
                ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findAny()
                    .orElseThrow(() -> e));
      };
    }
  }

  private static int number(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static long fraction(@Nullable String digits) {
    return digits == null
        ? 0
        : new BigDecimal(digits).setScale(6, RoundingMode.HALF_UP).unscaledValue().longValue();
  }

  private static AnabranchException invalid(String text, DataType to) {
    String example =
        switch (to.kind()) {
          case DATE -> "2024-01-31";
          case TIME -> "13:45:00";
          default -> "2024-01-31 13:45:00";
        };
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not a valid %s. Write it like '%s'.", Failures.shorten(text), to, example);
  }
}

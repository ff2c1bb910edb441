package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and time zones: in ISO order, or with the month by its name. */
public final class TimeParser {
  private static final int LONGEST = 100;
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:(?<year>[+-]?\\d{3,7})(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)(?: *T| +|$|(?=[z+]|-\\d\\d:)))?"
              + "(?:(?<hour>\\d\\d?):(?<minute>\\d\\d?)?(?::(?<second>\\d\\d?)?(?<fraction>\\.\\d*)?)?(?: *(?<half>[ap])m\\b)?)?"
              + " *(?<zone>[-+a-z][-+:/\\w]*)?");
  private static final Pattern COMPACT =
      Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)(?:[T ](\\d\\d)(\\d\\d)(\\d\\d))?(?!\\d)");
  private static final Pattern ERA = Pattern.compile("(?i) *(?<![a-z_/])\\(?(BC|AD)\\b\\)?");
  private static final Pattern WEEKDAY =
      Pattern.compile("(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +");
  private static final List<Pattern> NAMED_MONTH =
      Stream.of("M[- ]+D[-, ]+Y", "D[- ]*M[-, ]*Y", "Y[- ]M[- ]D")
          .map(
              form ->
                  form.replace("M", "(?<month>[a-z]{3,9})")
                      .replace("D", "(?<day>\\d\\d?)")
                      .replace("Y", "(?<year>\\d{4,6})"))
          .map(form -> Pattern.compile("(?i)" + form + "\\b,?"))
          .toList();

  private TimeParser() {}

  /** A zone in the text counts only for a {@code TIMESTAMP WITH TIME ZONE}. */
  static Object parse(String text, DataType to, ZoneId sessionZone) {
    String stripped = text.length() > LONGEST ? "" : text.strip();
    Matcher parts = FORM.matcher(stripped);
    boolean beforeChrist = false;
    if (!parts.matches() || parts.group("zone") != null) {
      Object special = special(Names.fold(stripped), to.kind());
      if (special != null) {
        return special;
      }
      Matcher era = ERA.matcher(stripped);
      beforeChrist = era.find() && era.group(1).equalsIgnoreCase("BC");
      parts = FORM.matcher(inIsoOrder(era.replaceFirst("")));
    }
    if (!parts.matches() || parts.group(to.kind() == TypeKind.TIME ? "hour" : "year") == null) {
      throw invalid(text, to);
    }
    try {
      ZoneId zone = parts.group("zone") == null ? sessionZone : zoneOf(parts.group("zone"));
      long micros = timeOfDay(parts);
      if (to.kind() == TypeKind.TIME) {
        if (number(parts, "hour") == 24) {
          throw SqlState.NOT_SUPPORTED.error(
              "The TIME 24:00 is not supported. The last one is 23:59:59.999999.");
        }
        return Micros.toTime(Math.min(micros, Micros.PER_DAY - 1));
      }
      int year = number(parts, "year");
      LocalDate date =
          LocalDate.of(
              beforeChrist ? 1 - year : year, number(parts, "month"), number(parts, "day"));
      LocalDateTime time = date.atStartOfDay().plus(micros, ChronoUnit.MICROS);
      if (Micros.of(time) < Micros.FIRST_DAY * Micros.PER_DAY) {
        throw SqlState.DATETIME_OVERFLOW.error(
            "'%s' is out of range. The first day is 4714-11-24 BC.", text);
      }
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

  /** A zone with summer time needs a date, but the session's stands for today's offset. */
  static OffsetTime parseZoned(String text, ZoneId sessionZone) {
    Matcher parts = FORM.matcher(text.length() > LONGEST ? "" : text.strip());
    if (!parts.matches() || parts.group("hour") == null) {
      throw invalid(text, DataType.TIMETZ);
    }
    LocalTime time = (LocalTime) parse(text, DataType.TIME, sessionZone);
    ZoneId zone = parts.group("zone") == null ? sessionZone : zoneOf(parts.group("zone"));
    if (parts.group("year") != null) {
      return time.atOffset(
          ZonedTimes.checked(
              zone.getRules().getOffset((Instant) parse(text, DataType.TIMESTAMPTZ, zone))));
    } else if (parts.group("zone") != null && !zone.getRules().isFixedOffset()) {
      throw invalid(text, DataType.TIMETZ);
    }
    return time.atOffset(ZonedTimes.offsetNow(zone));
  }

  private static @Nullable Object special(String word, TypeKind kind) {
    if (kind == TypeKind.TIME) {
      return word.equals("allballs") ? LocalTime.MIDNIGHT : null;
    }
    return switch (word) {
      case "infinity", "+infinity" -> Infinity.value(kind, 1);
      case "-infinity" -> Infinity.value(kind, -1);
      case "epoch" -> Infinity.value(kind, 0);
      default -> null;
    };
  }

  private static String inIsoOrder(String given) {
    String text = WEEKDAY.matcher(given).replaceFirst("");
    for (Pattern form : NAMED_MONTH) {
      Matcher date = form.matcher(text);
      for (Month month : date.lookingAt() ? Month.values() : new Month[0]) {
        if (Names.fold(month.name()).startsWith(Names.fold(date.group("month")))) {
          return date.group("year")
              + "-"
              + month.getValue()
              + "-"
              + date.group("day")
              + text.substring(date.end());
        }
      }
    }
    return COMPACT
        .matcher(text)
        .replaceFirst(found -> found.group(4) == null ? "$1-$2-$3" : "$1-$2-$3 $4:$5:$6");
  }

  /** The end of the day, and a leap second, run over into what follows. */
  private static long timeOfDay(Matcher parts) {
    int hour = number(parts, "hour");
    if (parts.group("half") != null) {
      hour =
          hour > 12
              ? Integer.MAX_VALUE
              : hour % 12 + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
    }
    int minute = ChronoField.MINUTE_OF_HOUR.checkValidIntValue(number(parts, "minute"));
    int second = number(parts, "second");
    long micros =
        ((hour * 60L + minute) * 60 + second) * Micros.PER_SECOND
            + fraction(parts.group("fraction"));
    if (second > 60 || micros > Micros.PER_DAY) {
      throw new DateTimeException("no time of day");
    }
    return micros;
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
        : new BigDecimal("0" + digits)
            .setScale(6, RoundingMode.HALF_UP)
            .unscaledValue()
            .longValue();
  }

  private static AnabranchException invalid(String text, DataType to) {
    String example =
        switch (to.kind()) {
          case DATE -> "2024-01-31";
          case TIME -> "13:45:00";
          case VARCHAR -> "13:45:00+02";
          default -> "2024-01-31 13:45:00";
        };
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not a valid %s. Write it like '%s'.", Failures.shorten(text), to, example);
  }
}

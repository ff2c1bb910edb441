package dev.anabranch.engine.function.analytic;

import static java.util.stream.Collectors.joining;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code strftime} and {@code strptime}: times as text, by C's {@code %} codes. */
final class Strftime {
  private static final Pattern PART = Pattern.compile("%-?.?|[^%]+", Pattern.DOTALL);

  private final String format;
  private final List<String> parts;
  private @Nullable Pattern reader;

  private Strftime(String format) {
    this.format = format;
    this.parts = PART.matcher(format).results().flatMap(part -> expanded(part.group())).toList();
  }

  private static Stream<String> expanded(String part) {
    return switch (part) {
      case "%F", "%x" -> Stream.of("%Y", "-", "%m", "-", "%d");
      case "%T", "%X" -> Stream.of("%H", ":", "%M", ":", "%S");
      default -> Stream.of(part);
    };
  }

  static void declare(Family family) {
    family
        .scalar(
            "strftime",
            "As text, by the codes `%Y %y %m %d %H %I %M %S %f %g %p %a %A %b %B %j %u %w %G %V %F %T %z %%`. `%-d` drops the padding.")
        .shows("strftime(DATE '2024-02-09', '%-d %b %Y')", "9 Feb 2024")
        .row("timestamp, varchar -> varchar", row -> write(row, 0))
        .row("timestamptz, varchar -> varchar", row -> write(row, 0))
        .row("varchar, timestamp -> varchar", row -> write(row, 1))
        .row("varchar, timestamptz -> varchar", row -> write(row, 1));
    family
        .scalar(
            "strptime",
            "Reads a timestamp by the codes of `strftime`, except those of weeks. With `%z` it is a `TIMESTAMPTZ`.")
        .shows("strptime('09/02/2024 1:05 PM', '%d/%m/%Y %I:%M %p')", "2024-02-09 13:05:00")
        .refining(
            (type, arguments) ->
                arguments.get(1) instanceof Expr.Literal literal
                        && literal.value() instanceof String text
                        && new Strftime(text).parts.contains("%z")
                    ? DataType.TIMESTAMPTZ
                    : type)
        .row("varchar, varchar -> timestamp", Strftime::read);
  }

  private static Strftime of(Row row, int index) {
    return row.prepared(row.string(index), Strftime.class, Strftime::new);
  }

  private static String write(Row row, int index) {
    ZonedDateTime time =
        row.value(index) instanceof Instant instant
            ? instant.atZone(row.context().zone())
            : row.value(index, LocalDateTime.class).atZone(ZoneOffset.UTC);
    StringBuilder text = new StringBuilder();
    for (String part : of(row, 1 - index).parts) {
      text.append(isCode(part) ? write(time, part) : part);
    }
    return text.toString();
  }

  private static boolean isCode(String part) {
    return part.startsWith("%");
  }

  /** A percent sign at the end of the format has none. */
  private static char letter(String code) {
    return code.length() == 1 ? ' ' : code.charAt(code.length() - 1);
  }

  private static String write(ZonedDateTime time, String code) {
    return switch (letter(code)) {
      case 'Y' -> time.getYear() < 0 ? "" + time.getYear() : padded(time.getYear(), 4, code);
      case 'y' -> padded(Math.floorMod(time.getYear(), 100), 2, code);
      case 'm' -> padded(time.getMonthValue(), 2, code);
      case 'd' -> padded(time.getDayOfMonth(), 2, code);
      case 'H' -> padded(time.getHour(), 2, code);
      case 'I' -> padded((time.getHour() + 11) % 12 + 1, 2, code);
      case 'M' -> padded(time.getMinute(), 2, code);
      case 'S' -> padded(time.getSecond(), 2, code);
      case 'f' -> padded(time.getNano() / 1000, 6, code);
      case 'g' -> padded(time.getNano() / 1_000_000, 3, code);
      case 'j' -> padded(time.getDayOfYear(), 3, code);
      case 'u' -> "" + time.getDayOfWeek().getValue();
      case 'w' -> "" + time.getDayOfWeek().getValue() % 7;
      case 'G' -> "" + time.get(IsoFields.WEEK_BASED_YEAR);
      case 'V' -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, code);
      case 'p' -> time.getHour() < 12 ? "AM" : "PM";
      case 'a' -> time.getDayOfWeek().getDisplayName(TextStyle.SHORT, Locale.US);
      case 'A' -> time.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US);
      case 'b' -> time.getMonth().getDisplayName(TextStyle.SHORT, Locale.US);
      case 'B' -> time.getMonth().getDisplayName(TextStyle.FULL, Locale.US);
      case 'z' -> time.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "");
      case '%' -> "%";
      default -> throw unknown(code, "strftime");
    };
  }

  private static String padded(int number, int digits, String code) {
    String text = Integer.toString(number);
    return code.contains("-") ? text : "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  private static AnabranchException unknown(String code, String function) {
    return SqlState.NOT_SUPPORTED.error("The code '%s' is not supported in %s.", code, function);
  }

  private static Object read(Row row) {
    Strftime format = of(row, 1);
    boolean zoned = row.returnType().kind() == TypeKind.TIMESTAMPTZ;
    if (!zoned && format.parts.contains("%z")) {
      throw SqlState.NOT_SUPPORTED.error("With %%z, the format of strptime must be a constant.");
    }
    try {
      OffsetDateTime time = assemble(format.fields(row.string(0)));
      return zoned ? time.toInstant() : time.toLocalDateTime();
    } catch (DateTimeException e) {
      throw format.mismatch(row.string(0));
    }
  }

  private Map<Character, String> fields(String text) {
    if (reader == null) {
      reader =
          Pattern.compile(
              parts.stream().map(Strftime::regex).collect(joining()), Pattern.CASE_INSENSITIVE);
    }
    Matcher found = reader.matcher(text.strip());
    if (!found.matches()) {
      throw mismatch(text);
    }
    Map<Character, String> fields = new HashMap<>();
    int group = 1;
    for (String part : parts) {
      if (isCode(part)) {
        fields.put(letter(part), found.group(group++));
      }
    }
    return fields;
  }

  private AnabranchException mismatch(String text) {
    return SqlState.INVALID_DATETIME.error(
        "'%s' is no time of the format '%s'.", Failures.shorten(text), format);
  }

  /**
   * Digits are never given back, so that {@code 2024} is not read as year 20, month 2 and day 4.
   */
  private static String regex(String part) {
    if (!isCode(part)) {
      return Pattern.quote(part).replaceAll("\\s+", Matcher.quoteReplacement("\\E\\s*+\\Q"));
    }
    return switch (letter(part)) {
      case 'Y' -> "(\\d{1,4}+)";
      case 'y', 'm', 'd', 'H', 'I', 'M', 'S' -> "(\\d{1,2}+)";
      case 'f' -> "(\\d{1,6}+)";
      case 'g', 'j' -> "(\\d{1,3}+)";
      case 'p' -> "([AP]M)";
      case 'a', 'A' -> names(DayOfWeek.values());
      case 'b', 'B' -> names(Month.values());
      case 'z' -> "(Z|[-+]\\d\\d(?::?\\d\\d)?)";
      case '%' -> "(%)";
      default -> throw unknown(part, "strptime");
    };
  }

  private static String names(Enum<?>[] values) {
    return Stream.of(values)
        .map(each -> each.name() + "|" + each.name().substring(0, 3))
        .collect(joining("|", "(", ")"));
  }

  private static OffsetDateTime assemble(Map<Character, String> fields) {
    int shortYear = number(fields, 'y', -1);
    int year =
        number(
            fields,
            'Y',
            shortYear < 0 || shortYear >= 69 ? 1900 + Math.max(0, shortYear) : 2000 + shortYear);
    int month = number(fields, 'm', 1);
    String monthName = fields.getOrDefault('b', fields.getOrDefault('B', ""));
    for (Month each : Month.values()) {
      month = each.name().regionMatches(true, 0, monthName, 0, 3) ? each.getValue() : month;
    }
    LocalDate date =
        fields.containsKey('j')
            ? LocalDate.ofYearDay(year, number(fields, 'j', 1))
            : LocalDate.of(year, month, number(fields, 'd', 1));
    int hour = number(fields, 'H', number(fields, 'I', 0));
    if (fields.containsKey('I') || fields.containsKey('p')) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + ("PM".equalsIgnoreCase(fields.get('p')) ? 12 : 0);
    }
    String fraction = fields.getOrDefault('f', fields.getOrDefault('g', ""));
    int nanos = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
    return date.atTime(hour, number(fields, 'M', 0), number(fields, 'S', 0), nanos)
        .atOffset(ZoneOffset.of(fields.getOrDefault('z', "Z").toUpperCase(Locale.ROOT)));
  }

  private static int number(Map<Character, String> fields, char letter, int absent) {
    String digits = fields.get(letter);
    return digits == null ? absent : Integer.parseInt(digits);
  }
}

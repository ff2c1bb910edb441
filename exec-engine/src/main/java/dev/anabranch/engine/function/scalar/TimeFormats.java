package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Infinities;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes and reads times by PostgreSQL's templates and by Trino's {@code %} formats. */
public final class TimeFormats {
  /**
   * Each code and its {@link DateTimeFormatter} pattern; of two that start alike, the longer first.
   */
  private static final List<String> TEMPLATE_CODES =
      List.of(
          "HH24=HH",
          "HH12=hh",
          "HH=hh",
          "MI=mm",
          "SSSSS=second of day",
          "SSSS=second of day",
          "SS=ss",
          "MS=SSS",
          "US=SSSSSS",
          "AM=a",
          "PM=a",
          "YYYY=uuuu",
          "YY=uu",
          "MONTH=MMMM",
          "MON=MMM",
          "MM=MM",
          "DAY=EEEE",
          "DY=EEE",
          "DDD=DDD",
          "DD=dd",
          "D=day from sunday",
          "WW=week of year",
          "W=week of month",
          "Q=Q",
          "IYYY=YYYY",
          "IW=ww",
          "ID=e",
          "TZH:TZM=xxx",
          "TZ=z",
          "OF=x");

  private static final List<String> PERCENT_CODES =
      List.of(
          "%Y=uuuu",
          "%y=uu",
          "%m=MM",
          "%c=M",
          "%d=dd",
          "%e=d",
          "%j=DDD",
          "%H=HH",
          "%k=H",
          "%h=hh",
          "%I=hh",
          "%l=h",
          "%i=mm",
          "%s=ss",
          "%S=ss",
          "%f=SSSSSS",
          "%p=a",
          "%M=MMMM",
          "%b=MMM",
          "%W=EEEE",
          "%a=EEE",
          "%T=HH:mm:ss",
          "%r=hh:mm:ss a",
          "%v=ww",
          "%x=YYYY",
          "%%=%");

  /** English names, with ISO weeks. */
  private static final Locale NAMES = Locale.forLanguageTag("en-US-u-fw-mon-rg-gbzzzz");

  private static final WeekFields ISO_WEEKS = WeekFields.of(NAMES);

  /** PostgreSQL's codes that we lack. They are refused, not read as text or as a shorter code. */
  private static final Pattern UNKNOWN_CODE =
      Pattern.compile(
          "(?i)Y(?!Y)|J|CC|RM|FF\\d|BC|AD|B\\.C\\.|A\\.D\\.|[AP]\\.M\\.|I(?!YYY|W|D(?!DD))|TZH(?!:TZM)|TZM|TM(?=MON|DAY|DY)|FX");

  private static final Pattern PERCENT = Pattern.compile("%");

  /** Fields that settle a date only together with others. */
  private static final List<TemporalField> PLACES_IN_YEAR =
      List.of(
          ChronoField.DAY_OF_YEAR,
          ChronoField.ALIGNED_WEEK_OF_YEAR,
          ChronoField.ALIGNED_WEEK_OF_MONTH,
          ISO_WEEKS.weekOfWeekBasedYear());

  private static final int FIRST_SHORT_YEAR = 1970;

  /** On reading, one separator stands for another, and the text may end before any of them. */
  private static final String SEPARATORS = " -/:.,";

  private static final String ANY_SEPARATOR = "[,][/][.][:][ ][ ]";

  /** A run of the format: a pattern, or text to keep. */
  private record Piece(String source, @Nullable DateTimeFormatter field, boolean padded) {}

  private record Format(List<Piece> pieces, DateTimeFormatter parser) {}

  private TimeFormats() {}

  static void declare(Family family) {
    Declaration toChar =
        family
            .scalar(
                "to_char",
                "As text, by a template of `YYYY MM DD HH24 HH12 MI SS MS US AM Month Mon Day Dy DDD D W WW SSSS Q IYYY IW ID TZ OF`, or of `9 0 , .` for a number. `FM` drops padding, `th` makes an ordinal, and other text goes in double quotes. A pattern of another dialect, such as `%d` or `HH:mm`, is an error.")
            .shows("to_char(DATE '2024-02-09', 'FMDD Mon YYYY')", "9 Feb 2024")
            .infinities(Infinities.NULL);
    Declaration dateFormat =
        family
            .scalar(
                "date_format",
                "As text, by MySQL's `%` codes. A pattern of another dialect, such as `yyyy-MM-dd` or `%H:%M`, is an error.")
            .shows("date_format(DATE '2024-02-09', '%d/%m/%Y')", "09/02/2024");
    for (String type : List.of("timestamp", "timestamptz")) {
      toChar.row(type + ", varchar -> varchar", row -> write(row, true));
      dateFormat.row(type + ", varchar -> varchar", row -> write(row, false));
    }
    toChar
        .row("time, varchar -> varchar", row -> write(row, true))
        .row("decimal, varchar -> varchar", row -> number(row).format(row.decimal(0)))
        .row(
            "double, varchar -> varchar",
            row ->
                Double.isFinite(row.real(0))
                    ? number(row).format(BigDecimal.valueOf(row.real(0)))
                    : row.text(0));
    family
        .scalar("to_iso8601", "As text, in the form of ISO 8601.")
        .shows("to_iso8601(TIMESTAMP '2024-02-09 13:00:00')", "2024-02-09T13:00:00")
        .row(
            "timestamp -> varchar", row -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(zoned(row)))
        .row(
            "timestamptz -> varchar",
            row -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(zoned(row)))
        .row("date -> varchar", row -> row.text(0));
    family
        .scalar("to_date", "Reads a date by a template, as in `to_char`.")
        .shows("to_date('9 Feb 2024', 'DD Mon YYYY')", "2024-02-09")
        .row("varchar, varchar -> date", row -> read(row, true).toLocalDate());
    family
        .scalar("to_timestamp", "Reads an instant by a template, or from seconds since 1970.")
        .shows("year(to_timestamp('2024-02-09 13', 'YYYY-MM-DD HH24'))", "2024")
        .row("double -> timestamptz", TimeFunctions::fromEpoch)
        .row("varchar, varchar -> timestamptz", row -> read(row, true).toInstant());
    family
        .scalar("date_parse", "Reads a timestamp by MySQL's `%` codes.")
        .shows("date_parse('09/02/2024', '%d/%m/%Y')", "2024-02-09 00:00:00")
        .row("varchar, varchar -> timestamp", row -> localOf(parse(row, false)));
  }

  private static NumberTemplate number(Row row) {
    return row.prepared(row.string(1), NumberTemplate.class, NumberTemplate::of);
  }

  private static Format format(Row row, boolean template) {
    return row.prepared(row.string(1), Format.class, text -> compile(text, template));
  }

  private static Format compile(String text, boolean template) {
    List<Piece> pieces = new ArrayList<>();
    DateTimeFormatterBuilder parser =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    boolean padded = template;
    boolean quoted = false;
    ForeignPatterns foreign = new ForeignPatterns();
    int firstUnknown = -1;
    for (int at = 0; at < text.length(); ) {
      String code = quoted ? null : codeAt(text, at, template);
      Matcher unknown = (template ? UNKNOWN_CODE : PERCENT).matcher(text).region(at, text.length());
      if (!quoted && (template || code == null) && unknown.lookingAt()) {
        firstUnknown = firstUnknown < 0 ? at : firstUnknown;
        foreign.code(unknown.group());
        at = unknown.end();
      } else if (code != null) {
        foreign.code(text.substring(at, at + code.indexOf('=')));
        String pattern = code.substring(code.indexOf('=') + 1);
        String shown =
            template && !padded && pattern.matches("HH|hh|mm|ss|MM|dd|DDD|ww")
                ? pattern.substring(0, 1)
                : pattern;
        pieces.add(
            new Piece(
                text.substring(at, at + code.indexOf('=')),
                append(new DateTimeFormatterBuilder(), shown).toFormatter(NAMES),
                padded && pattern.matches("MMMM|EEEE")));
        if (pattern.equals("uu")) {
          parser.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
        } else {
          append(parser, pattern);
        }
        at += code.indexOf('=');
        padded = template;
        if (template && text.regionMatches(true, at, "TH", 0, 2)) {
          pieces.add(new Piece(text.substring(at, at + 2), null, false));
          parser.appendPattern("['st']['nd']['rd']['th']");
          at += 2;
        }
      } else if (template && !quoted && text.regionMatches(true, at, "FM", 0, 2)) {
        padded = false;
        at += 2;
      } else if (template && text.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        pieces.add(new Piece(text.substring(at, at + 1), null, false));
        char literal = text.charAt(at++);
        foreign.text(literal, quoted);
        if (template && !quoted && SEPARATORS.indexOf(literal) >= 0) {
          parser
              .optionalStart()
              .appendPattern(literal == ' ' ? ANY_SEPARATOR : "[-]" + ANY_SEPARATOR);
        } else {
          parser.appendLiteral(literal);
        }
      }
    }
    foreign.refuse(text, template);
    if (firstUnknown >= 0) {
      throw SqlState.NOT_SUPPORTED.error(
          "The format code at '%s' is not supported.",
          Failures.shorten(text.substring(firstUnknown)));
    }
    return new Format(pieces, parser.toFormatter(NAMES).withResolverStyle(ResolverStyle.STRICT));
  }

  private static DateTimeFormatterBuilder append(DateTimeFormatterBuilder builder, String pattern) {
    return switch (pattern) {
      case "second of day" -> builder.appendValue(ChronoField.SECOND_OF_DAY);
      case "day from sunday" -> builder.appendValue(WeekFields.SUNDAY_START.dayOfWeek());
      case "week of year" -> builder.appendValue(ChronoField.ALIGNED_WEEK_OF_YEAR, 2);
      case "week of month" -> builder.appendValue(ChronoField.ALIGNED_WEEK_OF_MONTH);
      default -> builder.appendPattern(pattern);
    };
  }

  private static @Nullable String codeAt(String text, int at, boolean template) {
    return (template ? TEMPLATE_CODES : PERCENT_CODES)
        .stream()
            .filter(code -> text.regionMatches(template, at, code, 0, code.indexOf('=')))
            .findFirst()
            .orElse(null);
  }

  private static ZonedDateTime zoned(Row row) {
    return Micros.toInstant(row.integer(0))
        .atZone(row.type(0).kind() == TypeKind.TIMESTAMPTZ ? row.context().zone() : ZoneOffset.UTC);
  }

  private static String ordinalSuffix(CharSequence before) {
    int last = before.charAt(before.length() - 1) - '0';
    boolean teen = before.length() > 1 && before.charAt(before.length() - 2) == '1';
    return teen || last < 1 || last > 3 ? "th" : List.of("st", "nd", "rd").get(last - 1);
  }

  private static String write(Row row, boolean template) {
    ZonedDateTime time = zoned(row);
    StringBuilder result = new StringBuilder();
    for (Piece piece : format(row, template).pieces()) {
      String text = piece.field() == null ? piece.source() : piece.field().format(time);
      if (piece.field() == null && text.equalsIgnoreCase("th")) {
        text =
            text.equals("th")
                ? ordinalSuffix(result)
                : ordinalSuffix(result).toUpperCase(Locale.ROOT);
      }
      // A template spells a name in the case of its code: MON, Mon or mon.
      if (template
          && piece.field() != null
          && piece.source().equals(piece.source().toUpperCase(Locale.ROOT))) {
        text = text.toUpperCase(Locale.ROOT);
      } else if (template
          && piece.field() != null
          && Character.isLowerCase(piece.source().charAt(0))) {
        text = text.toLowerCase(Locale.ROOT);
      }
      result.append(piece.padded() ? String.format("%-9s", text) : text);
    }
    return result.toString();
  }

  /** Reads texts by a template, as {@code to_timestamp} does. */
  public static Function<String, ZonedDateTime> reader(String template, ZoneId zone) {
    Format format = compile(template, true);
    return text -> zoned(parse(text, format, template), zone);
  }

  private static TemporalAccessor parse(Row row, boolean template) {
    return parse(row.string(0), format(row, template), row.string(1));
  }

  private static TemporalAccessor parse(String text, Format format, String spelling) {
    try {
      return format.parser().parse(text.strip());
    } catch (DateTimeException e) {
      throw SqlState.INVALID_DATETIME.error(
          e,
          "'%s' is no time of the form '%s'.",
          Failures.shorten(text),
          Failures.shorten(spelling));
    }
  }

  private static ZonedDateTime read(Row row, boolean template) {
    return zoned(parse(row, template), row.context().zone());
  }

  private static ZonedDateTime zoned(TemporalAccessor parsed, ZoneId usual) {
    ZoneId zone = parsed.query(TemporalQueries.zone());
    return localOf(parsed).atZone(zone == null ? usual : zone).withLaterOffsetAtOverlap();
  }

  private static LocalDateTime localOf(TemporalAccessor parsed) {
    if (parsed.isSupported(ISO_WEEKS.weekBasedYear()) && !parsed.isSupported(ChronoField.YEAR)) {
      return LocalDate.of(field(parsed, ISO_WEEKS.weekBasedYear(), 1), 1, 4)
          .with(DayOfWeek.MONDAY)
          .plusWeeks(field(parsed, ISO_WEEKS.weekOfWeekBasedYear(), 1) - 1L)
          .atStartOfDay();
    }
    if (!parsed.isSupported(ChronoField.DAY_OF_MONTH)
        && PLACES_IN_YEAR.stream().anyMatch(parsed::isSupported)) {
      throw SqlState.INVALID_DATETIME.error(
          "The pattern reads a week, or a day of the year, that it cannot turn into a date. Add the year to a day; read a week with its ISO year.");
    }
    int hour = field(parsed, ChronoField.HOUR_OF_DAY, field(parsed, ChronoField.HOUR_OF_AMPM, 0));
    return LocalDateTime.of(
        field(parsed, ChronoField.YEAR, 1),
        field(parsed, ChronoField.MONTH_OF_YEAR, 1),
        field(parsed, ChronoField.DAY_OF_MONTH, 1),
        hour,
        field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
        field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
        field(parsed, ChronoField.NANO_OF_SECOND, 0));
  }

  private static int field(TemporalAccessor parsed, TemporalField field, int absent) {
    return parsed.isSupported(field) ? Math.toIntExact(parsed.getLong(field)) : absent;
  }
}

package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes and reads times by PostgreSQL's templates and by Trino's {@code %} formats. */
final class TimeFormats {
  /**
   * Each code and its {@link DateTimeFormatter} pattern; of two that start alike, the longer first.
   */
  private static final List<String> TEMPLATE_CODES =
      List.of(
          "HH24=HH",
          "HH12=hh",
          "HH=hh",
          "MI=mm",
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

  /** A run of the format: a pattern, or text to keep. */
  private record Piece(String source, @Nullable DateTimeFormatter field, boolean padded) {}

  private record Format(List<Piece> pieces, DateTimeFormatter parser) {}

  private TimeFormats() {}

  static void declare(Family family) {
    Declaration toChar =
        family
            .scalar(
                "to_char",
                "As text, by a template of `YYYY MM DD HH24 HH12 MI SS MS US AM Month Mon Day Dy DDD Q IYYY IW ID TZ OF`; `FM` drops padding.")
            .shows("to_char(DATE '2024-02-09', 'FMDD Mon YYYY')", "9 Feb 2024");
    Declaration dateFormat =
        family
            .scalar("date_format", "As text, by MySQL's `%` codes.")
            .shows("date_format(DATE '2024-02-09', '%d/%m/%Y')", "09/02/2024");
    for (String type : List.of("timestamp", "timestamptz")) {
      toChar.row(type + ", varchar -> varchar", row -> write(row, true));
      dateFormat.row(type + ", varchar -> varchar", row -> write(row, false));
    }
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

  private static Format format(Row row, boolean template) {
    return row.prepared(row.string(1), Format.class, text -> compile(text, template));
  }

  private static Format compile(String text, boolean template) {
    List<Piece> pieces = new ArrayList<>();
    DateTimeFormatterBuilder parser =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    boolean padded = template;
    boolean quoted = false;
    for (int at = 0; at < text.length(); ) {
      String code = quoted ? null : codeAt(text, at, template);
      if (code != null) {
        String pattern = code.substring(code.indexOf('=') + 1);
        String shown =
            template && !padded && pattern.matches("HH|hh|mm|ss|MM|dd|DDD|ww")
                ? pattern.substring(0, 1)
                : pattern;
        pieces.add(
            new Piece(
                text.substring(at, at + code.indexOf('=')),
                DateTimeFormatter.ofPattern(shown, NAMES),
                padded && pattern.matches("MMMM|EEEE")));
        parser.appendPattern(pattern);
        at += code.indexOf('=');
        padded = template;
      } else if (template && !quoted && text.regionMatches(true, at, "FM", 0, 2)) {
        padded = false;
        at += 2;
      } else if (template && text.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else if (!quoted
          && (template ? "DWYJ".indexOf(text.charAt(at)) >= 0 : text.charAt(at) == '%')) {
        throw SqlState.NOT_SUPPORTED.error(
            "The format code at '%s' is not supported.", Failures.shorten(text.substring(at)));
      } else {
        pieces.add(new Piece(text.substring(at, at + 1), null, false));
        parser.appendLiteral(text.charAt(at++));
      }
    }
    return new Format(pieces, parser.toFormatter(NAMES).withResolverStyle(ResolverStyle.STRICT));
  }

  private static @Nullable String codeAt(String text, int at, boolean template) {
    return (template ? TEMPLATE_CODES : PERCENT_CODES)
        .stream()
            .filter(code -> text.regionMatches(template, at, code, 0, code.indexOf('=')))
            .findFirst()
            .orElse(null);
  }

  private static String write(Row row, boolean template) {
    ZonedDateTime time =
        row.type(0).kind() == TypeKind.TIMESTAMPTZ
            ? row.value(0, Instant.class).atZone(row.context().zone())
            : row.value(0, LocalDateTime.class).atZone(ZoneOffset.UTC);
    StringBuilder result = new StringBuilder();
    for (Piece piece : format(row, template).pieces()) {
      String text = piece.field() == null ? piece.source() : piece.field().format(time);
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

  private static TemporalAccessor parse(Row row, boolean template) {
    try {
      return format(row, template).parser().parse(row.string(0).strip());
    } catch (DateTimeException e) {
      throw SqlState.INVALID_DATETIME.error(
          e,
          "'%s' is no time of the form '%s'.",
          Failures.shorten(row.string(0)),
          Failures.shorten(row.string(1)));
    }
  }

  private static ZonedDateTime read(Row row, boolean template) {
    TemporalAccessor parsed = parse(row, template);
    ZoneId zone = parsed.query(TemporalQueries.zone());
    return localOf(parsed)
        .atZone(zone == null ? row.context().zone() : zone)
        .withLaterOffsetAtOverlap();
  }

  private static LocalDateTime localOf(TemporalAccessor parsed) {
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

  private static int field(TemporalAccessor parsed, ChronoField field, int absent) {
    return parsed.isSupported(field) ? parsed.get(field) : absent;
  }
}

package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.function.scalar.TimeFormats;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses dates and times, and fails where the column's type would drop a part. Not thread-safe. */
final class TimeValues {
  private static final int FIRST_FULL_YEAR = 100;
  private static final Pattern SPELT_OUT = Pattern.compile("-?infinity|\\d{4,}-\\d\\d-\\d\\d.* BC");
  private static final Pattern PART = Pattern.compile("\\d+|\\p{L}+");
  private static final Pattern DATE_CODE = Pattern.compile("(?i)YY|MM|MON|DD");
  private static final Pattern ZONE_CODE = Pattern.compile("(?i)TZ|OF");

  /**
   * A {@code DATE_FORMAT} or a {@code TIMESTAMP_FORMAT}.
   *
   * @param dateParts the fewest numbers and words that a value may have, since its time is optional
   */
  private record Template(
      String spelling, Function<String, ZonedDateTime> reader, long dateParts, boolean zoned) {}

  private final FileFormat format;
  private final ValueCast cast;
  private final Map<TypeKind, Template> templates = new EnumMap<>(TypeKind.class);

  TimeValues(FileFormat format, ValueCast cast) {
    this.format = format;
    this.cast = cast;
    // Compile the formats now, so that a bad one fails the statement instead of rejecting rows.
    templateOf(TypeKind.DATE);
    templateOf(TypeKind.TIMESTAMP);
  }

  /**
   * A value with an offset is converted to the connection's zone if the column is a {@code
   * TIMESTAMP}.
   */
  @Nullable Object parse(String text, DataType type, Function<String, DateOrder> orders) {
    Template template = templateOf(type.kind());
    if (type.kind().hasDate() && SPELT_OUT.matcher(text).matches()) {
      return cast.convert(text, DataType.VARCHAR, type);
    } else if (template != null) {
      return cast.convert(
          byTemplate(text, template, type.unrestricted()), type.unrestricted(), type);
    }
    String iso = TimeText.normalize(text, orders);
    boolean zoned = TimeText.hasZone(iso);
    DataType read =
        switch (type.kind()) {
          case DATE -> DataType.TIMESTAMP;
          case TIMESTAMP -> zoned ? DataType.TIMESTAMPTZ : type;
          default -> type;
        };
    Object value;
    try {
      value =
          cast.convert(
              cast.convert(iso, DataType.VARCHAR, read),
              read,
              read == DataType.TIMESTAMPTZ ? type : read);
    } catch (AnabranchException e) {
      throw TimeText.refuse(text, type, orders);
    }
    if (zoned && !iso.contains(":")) {
      // The end of a code such as 2024-03-01-12 is no offset.
      throw TimeText.refuse(text, type, orders);
    } else if (type.kind() == TypeKind.TIME && (zoned || iso.indexOf(':') > 2)) {
      throw SqlState.INVALID_DATETIME.error(
          "'%s' has a date or an offset, which a TIME would lose. Load it as a timestamp or as VARCHAR.",
          Failures.shorten(text));
    } else if (type.kind() == TypeKind.DATE && value instanceof LocalDateTime time) {
      if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw SqlState.INVALID_DATETIME.error(
            "'%s' has a time of day, which a DATE would lose. To drop it, give the whole form as DATE_FORMAT.",
            Failures.shorten(text));
      }
      return time.toLocalDate();
    }
    return value;
  }

  /** Whether a timestamp names its zone. */
  boolean hasZone(String text, Function<String, DateOrder> orders) {
    Template template = templateOf(TypeKind.TIMESTAMP);
    return template != null ? template.zoned() : TimeText.hasZone(TimeText.normalize(text, orders));
  }

  private @Nullable Template templateOf(TypeKind kind) {
    String spelling =
        kind == TypeKind.DATE
            ? format.dateFormat()
            : kind == TypeKind.TIME ? null : format.timestampFormat();
    return spelling == null ? null : templates.computeIfAbsent(kind, key -> compile(spelling, key));
  }

  private Template compile(String spelling, TypeKind kind) {
    String codes = spelling.replaceAll("\"[^\"]*\"", " ");
    boolean zoned = ZONE_CODE.matcher(codes).find();
    // Parse a local time in UTC, which has no daylight-saving gaps that would shift it.
    ZoneId zone = zoned || kind == TypeKind.TIMESTAMPTZ ? cast.zone() : ZoneOffset.UTC;
    long dateParts =
        PART.matcher(codes)
            .results()
            .filter(part -> DATE_CODE.matcher(part.group()).find())
            .count();
    return new Template(spelling, TimeFormats.reader(spelling, zone), dateParts, zoned);
  }

  private Object byTemplate(String text, Template template, DataType type) {
    if (PART.matcher(text).results().count() < template.dateParts()) {
      throw TimeText.SERIAL.matcher(text).matches()
          ? TimeText.refuse(text, type, date -> DateOrder.ANY)
          : SqlState.INVALID_DATETIME.error(
              "'%s' is not a whole date of the form '%s'.",
              Failures.shorten(text), template.spelling());
    }
    ZonedDateTime time = template.reader().apply(text);
    if (time.getYear() < FIRST_FULL_YEAR) {
      throw SqlState.INVALID_DATETIME.error(
          "'%s' has no year of four digits for the form '%s'. Write YY for one of two.",
          Failures.shorten(text), template.spelling());
    }
    return switch (type.kind()) {
      case DATE -> time.toLocalDate();
      case TIMESTAMP ->
          (template.zoned() ? time.withZoneSameInstant(cast.zone()) : time).toLocalDateTime();
      case TIMESTAMPTZ -> time.toInstant();
      default -> throw SqlState.unexpected(type.kind());
    };
  }
}

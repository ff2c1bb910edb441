package dev.anabranch.planner.load.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.function.scalar.TimeFormats;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a value of a column's type from text, as people write it. One thread uses it. */
public final class TextValues {
  private static final Pattern MARGINS = Pattern.compile("^[\\s\\h]+|(?<![\\s\\h])[\\s\\h]+$");
  private static final Pattern WHOLE = Pattern.compile("([-+]?\\d+)\\.0*");
  private static final int LONGEST_SCALAR = 2000;
  private static final int FIRST_FULL_YEAR = 100;

  private final FileFormat format;
  private final ZoneId zone;
  private final ValueCast cast;
  private final NumberText numbers;
  private final Map<String, Function<String, ZonedDateTime>> templates = new HashMap<>();

  /** Where semicolons part the fields, {@code commasLikely} says so. */
  public TextValues(FileFormat format, ZoneId zone, boolean commasLikely) {
    this.format = format;
    this.zone = zone;
    this.cast = new ValueCast(Expr.Cast.Mode.ASSIGNMENT, zone);
    this.numbers = new NumberText(format.decimalSeparator(), commasLikely);
  }

  public PlainText shortcut() {
    return new PlainText(numbers, format);
  }

  ValueCast cast() {
    return cast;
  }

  /** Text stays as it is. For any other type, space is ignored and an empty text is null. */
  public @Nullable Object parse(String text, DataType type) {
    if (format.nullTexts().contains(text)) {
      return null;
    } else if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY) {
      return cast.convert(text, DataType.VARCHAR, type);
    }
    String bare = MARGINS.matcher(text).replaceAll("");
    if (bare.isEmpty() || format.nullTexts().contains(bare)) {
      return null;
    } else if (type.kind().isNested()) {
      return new JsonValues(this).convert(JsonRecords.parse(bare), type);
    }
    return switch (bare.length() > LONGEST_SCALAR ? TypeKind.NULL : type.kind()) {
      case INT, BIGINT, DECIMAL, REAL, DOUBLE -> number(numbers.respell(bare, type), type);
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> time(bare, type);
      default -> plain(bare, type);
    };
  }

  /** A number with a decimal point. An integer may have one, but no fraction. */
  @Nullable Object number(String text, DataType type) {
    Matcher whole = WHOLE.matcher(text);
    return plain(type.kind().isInteger() && whole.matches() ? whole.group(1) : text, type);
  }

  private @Nullable Object plain(String text, DataType type) {
    try {
      return cast.convert(text, DataType.VARCHAR, type);
    } catch (AnabranchException e) {
      throw e.state() == SqlState.INVALID_CAST
          ? SqlState.INVALID_CAST.error(
              "'%s' is not a valid %s. If it stands for no value, list it in NULL_IF; else load the column as VARCHAR, and convert it in SQL.",
              Failures.shorten(text), type)
          : e;
    }
  }

  private @Nullable Object time(String text, DataType type) {
    boolean isDate = type.kind() == TypeKind.DATE;
    String template =
        isDate
            ? format.dateFormat()
            : type.kind() == TypeKind.TIME ? null : format.timestampFormat();
    Object value;
    if (template != null) {
      value = byTemplate(text, template, type);
    } else {
      try {
        value =
            cast.convert(
                TimeText.respell(text), DataType.VARCHAR, isDate ? DataType.TIMESTAMP : type);
      } catch (AnabranchException e) {
        throw TimeText.refuse(text, type);
      }
    }
    if (isDate && value instanceof LocalDateTime time) {
      if (template == null && !time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw SqlState.INVALID_DATETIME.error(
            "'%s' has a time of day, which a DATE would lose. To drop it, give the whole form as DATE_FORMAT.",
            Failures.shorten(text));
      }
      return time.toLocalDate();
    }
    return value;
  }

  private Object byTemplate(String text, String template, DataType type) {
    boolean zoned = type.kind() == TypeKind.TIMESTAMPTZ;
    ZonedDateTime time =
        templates
            .computeIfAbsent(
                zoned + template,
                key -> TimeFormats.reader(template, zoned ? zone : ZoneOffset.UTC))
            .apply(text);
    if (time.getYear() < FIRST_FULL_YEAR) {
      throw SqlState.INVALID_DATETIME.error(
          "'%s' has no year of four digits for the form '%s'. Write YY for one of two.",
          Failures.shorten(text), template);
    }
    return zoned ? time.toInstant() : time.toLocalDateTime();
  }
}

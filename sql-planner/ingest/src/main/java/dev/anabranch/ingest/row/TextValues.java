package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses text as a column's type, accepting common human formats. Not thread-safe. */
public final class TextValues {
  private static final Pattern MARGINS = Pattern.compile("^[\\s\\h]+|(?<![\\s\\h])[\\s\\h]+$");
  private static final Pattern WHOLE = Pattern.compile("([-+]?\\d+)\\.0*");
  private static final int MAX_SCALAR_LENGTH = 2000;

  private final FileFormat format;
  private final ZoneId zone;
  private final ValueCast cast;
  private final NumberText numbers;
  private final TimeValues times;
  private final ColumnContext column;

  /** {@code commasLikely} is true for a semicolon-delimited file, which suggests decimal commas. */
  public TextValues(FileFormat format, ZoneId zone, boolean commasLikely) {
    this.format = format;
    this.zone = zone;
    this.cast = new ValueCast(Expr.Cast.Mode.ASSIGNMENT, zone);
    this.numbers = new NumberText(format.decimalSeparator(), commasLikely);
    this.times = new TimeValues(format, cast);
    this.column = ColumnContext.NONE;
  }

  private TextValues(TextValues shared, ColumnContext column) {
    this.format = shared.format;
    this.zone = shared.zone;
    this.cast = shared.cast;
    this.numbers = shared.numbers;
    this.times = shared.times;
    this.column = column;
  }

  public TextValues forColumn(ColumnContext context) {
    return new TextValues(this, context);
  }

  public FastTextParser shortcut() {
    return new FastTextParser(numbers, format);
  }

  ValueCast cast() {
    return cast;
  }

  ZoneId zone() {
    return zone;
  }

  ColumnContext column() {
    return column;
  }

  public static String bare(String text) {
    boolean plain =
        !text.isEmpty() && isVisible(text.charAt(0)) && isVisible(text.charAt(text.length() - 1));
    return plain ? text : MARGINS.matcher(text).replaceAll("").strip();
  }

  private static boolean isVisible(char c) {
    return c > ' ' && c < 0x80;
  }

  public boolean isNullText(String text) {
    return format.nullTexts().contains(text);
  }

  boolean hasNullTexts() {
    return !format.nullTexts().isEmpty();
  }

  boolean hasZone(String text) {
    return times.hasZone(text, column::dateOrder);
  }

  /**
   * Text columns keep their value as it is. For other types, surrounding space is ignored and empty
   * text is null.
   */
  public @Nullable Object parse(String text, DataType type) {
    if (isNullText(text)) {
      return null;
    } else if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY) {
      return cast.convert(text, DataType.VARCHAR, type);
    }
    String bare = bare(text);
    if (bare.isEmpty() || isNullText(bare)) {
      return null;
    } else if (type.kind().isContainer()) {
      return new JsonValues(this, false).convert(JsonRecords.parse(bare), type);
    }
    return switch (bare.length() > MAX_SCALAR_LENGTH ? TypeFamily.NULL : type.kind().family()) {
      case INTEGER, DECIMAL, FLOATING_POINT -> number(numbers.normalize(bare, type), type);
      case DATETIME -> time(bare, type);
      case NULL, BOOLEAN, TEXT, BINARY, UUID, INTERVAL, NESTED -> plain(bare, type);
    };
  }

  /** The exact value of a finite number that {@link #parse} accepts. */
  public BigDecimal exact(String text, DataType type) {
    return new BigDecimal(numbers.normalize(bare(text), type));
  }

  /**
   * Parses a normalized number. An integer may end in {@code .0}, but may have no other fraction.
   */
  @Nullable Object number(String text, DataType type) {
    Matcher whole = WHOLE.matcher(text);
    Object value = plain(type.kind().isInteger() && whole.matches() ? whole.group(1) : text, type);
    if (value != null && !type.kind().isInteger() && Lossless.rounds(text, value)) {
      column.rounded(text);
    }
    return value;
  }

  private @Nullable Object time(String text, DataType type) {
    Object value = times.parse(text, type, column::dateOrder);
    if (TimeText.hasNanoseconds(text)) {
      column.rounded(text);
    }
    return value;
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
}

package dev.anabranch.engine.function.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads numbers, booleans, bytes and UUIDs from text. Space around them is ignored. */
final class ScalarParser {
  private static final int LONGEST_NUMBER = 2000;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?+\\d*+|\\.\\d+)([eE][+-]?\\d{1,9})?");
  private static final Pattern HEX_UUID = Pattern.compile("\\p{XDigit}{32}");

  private ScalarParser() {}

  static boolean parseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw invalid(text, DataType.BOOLEAN);
    };
  }

  static BigDecimal parseExact(String text, DataType to) {
    return new BigDecimal(checked(text, to.kind().isInteger() ? INTEGER : NUMBER, to));
  }

  static Object parseFloating(String text, DataType to) {
    String special =
        switch (text.strip().toLowerCase(Locale.ROOT)) {
          case "nan" -> "NaN";
          case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
          case "-inf", "-infinity" -> "-Infinity";
          default -> null;
        };
    String digits = special == null ? checked(text, NUMBER, to) : special;
    Number value =
        to.kind() == TypeKind.REAL
            ? (Number) Float.valueOf(digits)
            : (Number) Double.valueOf(digits);
    if (special == null && Double.isInfinite(value.doubleValue())) {
      throw Failures.overflow(digits, to);
    }
    return value;
  }

  /** {@code \x} and hex digits, as bytes are shown; any other text gives its UTF-8. */
  static byte[] parseBytes(String text) {
    try {
      return text.startsWith("\\x")
          ? HexFormat.of().parseHex(text, 2, text.length())
          : text.getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid(text, DataType.VARBINARY);
    }
  }

  static UUID parseUuid(String text) {
    String digits = text.strip().replace("-", "");
    if (!HEX_UUID.matcher(digits).matches()) {
      throw invalid(text, DataType.UUID);
    }
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }

  private static String checked(String text, Pattern form, DataType to) {
    String stripped = text.strip();
    if (stripped.length() > LONGEST_NUMBER || !form.matcher(stripped).matches()) {
      throw invalid(text, to);
    }
    return stripped;
  }

  private static AnabranchException invalid(String text, DataType to) {
    return SqlState.INVALID_CAST.error(
        "'%s' is not a valid %s. TRY_CAST gives NULL for such values.", Failures.shorten(text), to);
  }
}

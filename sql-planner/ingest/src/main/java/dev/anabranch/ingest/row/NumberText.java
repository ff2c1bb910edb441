package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes a number's text to a decimal point and no digit grouping: {@code 1.234,5} becomes
 * {@code 1234.5}.
 *
 * @param separator the {@code DECIMAL_SEPARATOR}, if one was given
 * @param commasLikely whether the file's delimiter is a semicolon, which suggests decimal commas
 */
record NumberText(@Nullable Character separator, boolean commasLikely) {
  private static final Pattern GAP = Pattern.compile("[\\h'\u2019]");
  private static final Pattern WITH_POINT = form(",", "\\.");
  private static final Pattern WITH_COMMA = form("\\.", ",");

  private static Pattern form(String group, String point) {
    String groups = "[1-9]\\d{0,2}(?:%s\\d{3}){1,12}";
    return Pattern.compile(
        "[-+]?(?:\\d*|%s|%s)(?:%s\\d*)?(?:[eE][-+]?\\d+)?"
            .formatted(groups.formatted(group), groups.formatted(GAP.pattern()), point));
  }

  boolean isDecimalSeparator(char c, int digitsAfter) {
    if (separator != null) {
      return c == separator;
    }
    return commasLikely ? (c == '.' || c == ',') && digitsAfter != 3 : c == '.';
  }

  /**
   * Text that is a number in neither notation is returned unchanged, for the cast to accept or
   * reject.
   */
  String normalize(String text, DataType type) {
    String number = text.replace('\u2212', '-');
    String bare = GAP.matcher(number).replaceAll("");
    String ifPoint = WITH_POINT.matcher(number).matches() ? bare.replace(",", "") : null;
    String ifComma =
        WITH_COMMA.matcher(number).matches() ? bare.replace(".", "").replace(',', '.') : null;
    if (ifPoint == null && ifComma == null) {
      return text;
    }
    if (separator != null) {
      String meant = separator == '.' ? ifPoint : ifComma;
      if (meant == null) {
        throw SqlState.INVALID_CAST.error(
            "'%s' is not a number with DECIMAL_SEPARATOR = '%s'.",
            Failures.shorten(text), separator);
      }
      return meant;
    }
    if (ifPoint == null) {
      if (!commasLikely) {
        // Accepting it would be unsafe: 1.234 in the same file would be read as a fraction, not as
        // 1234.
        throw SqlState.INVALID_CAST.error(
            "'%s' is not written with a decimal point. Give DECIMAL_SEPARATOR = ','.",
            Failures.shorten(text));
      }
      return Objects.requireNonNull(ifComma);
    }
    if (ifComma != null
        && !ifComma.equals(ifPoint)
        && (commasLikely || number.contains(",") || type.kind().isInteger())) {
      throw SqlState.INVALID_CAST.error(
          "'%s' could be %s or %s. Give DECIMAL_SEPARATOR = '.' or ','.",
          Failures.shorten(text), ifPoint, ifComma);
    }
    return ifPoint;
  }
}

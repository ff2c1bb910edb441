package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Respells a number with a point and no groups of digits.
 *
 * @param separator the decimal separator, if it was given
 * @param commasLikely whether semicolons part the fields, as where the comma is the decimal sign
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

  boolean isSurelyThePoint(char c, int digitsAfter) {
    if (separator != null) {
      return c == separator;
    }
    return commasLikely ? (c == '.' || c == ',') && digitsAfter != 3 : c == '.';
  }

  /** Whatever is no number in either spelling is left as it is, for the cast to judge. */
  String respell(String text, DataType type) {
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
        // Otherwise a 1.234 in the same file would pass for a fraction.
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

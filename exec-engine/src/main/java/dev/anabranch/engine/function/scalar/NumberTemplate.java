package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's template for a number, such as {@code FM9,990.00}: {@code 9} is a digit that may be
 * left out, and {@code 0} one that may not.
 */
record NumberTemplate(boolean padded, String whole, boolean hasPoint, String places) {
  private static final Pattern FORM = Pattern.compile("(FM)?([90,]*)(\\.?)([90]*)");

  static NumberTemplate of(String text) {
    Matcher parts = FORM.matcher(text.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
    if (!parts.matches()) {
      throw SqlState.NOT_SUPPORTED.error(
          "The number template '%s' is not supported. Use FM, 9, 0, commas and a point.",
          Failures.shorten(text));
    }
    return new NumberTemplate(
        parts.group(1) == null, parts.group(2), !parts.group(3).isEmpty(), parts.group(4));
  }

  String format(BigDecimal value) {
    BigDecimal rounded = value.setScale(places.length(), RoundingMode.HALF_UP);
    String plain = rounded.abs().toPlainString();
    String digits =
        plain.substring(0, plain.length() - (places.isEmpty() ? 0 : places.length() + 1));
    String fraction = plain.substring(plain.length() - places.length());
    if (digits.equals("0") && !places.isEmpty()) {
      digits = "";
    }
    String point = hasPoint ? "." : "";
    String body =
        digits.length() > whole.replace(",", "").length()
            ? (whole + point + places).replaceAll("[90]", "#")
            : wholePart(digits) + point + (padded ? fraction : withoutOptionalZeros(fraction));
    String signed = (rounded.signum() < 0 ? "-" : "") + (body.equals(".") ? "0." : body);
    int width = 1 + whole.length() + point.length() + places.length();
    return padded ? " ".repeat(width - signed.length()) + signed : signed;
  }

  private String wholePart(String digits) {
    int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
    StringBuilder reversed = new StringBuilder();
    int left = digits.length();
    for (int at = whole.length() - 1; at >= 0 && (left > 0 || at >= firstZero); at--) {
      reversed.append(whole.charAt(at) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
    }
    return reversed.reverse().toString();
  }

  private String withoutOptionalZeros(String fraction) {
    int length = fraction.length();
    while (length > places.lastIndexOf('0') + 1 && fraction.charAt(length - 1) == '0') {
      length--;
    }
    return fraction.substring(0, length);
  }
}

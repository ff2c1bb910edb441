package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Normalizes dates and times to ISO order, where they are unambiguous. */
final class TimeText {
  private static final Pattern DAY_FIRST =
      Pattern.compile(
          "(?<day>\\d\\d?)\\.?[- /](?<month>[A-Za-z]{3,9})\\.?,?[- /](?<year>\\d{4})(?<rest>,? .*)?");
  private static final Pattern MONTH_FIRST =
      Pattern.compile(
          "(?<month>[A-Za-z]{3,9})\\.?[- ](?<day>\\d\\d?),?[- ](?<year>\\d{4})(?<rest>,? .*)?");
  private static final Pattern DOTTED = Pattern.compile("(\\d{4})\\. ?(\\d\\d?)\\. ?(\\d\\d?)\\.?");
  private static final Pattern HALF_DAY =
      Pattern.compile(
          "(?i)(?<![\\d:])(1[0-2]|0?[1-9])(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)\\h?([ap])m\\b");
  private static final Pattern OPEN_ORDER = Pattern.compile("\\d\\d?([-/.])\\d\\d?[-/.](\\d+).*");

  static final Pattern SERIAL = Pattern.compile("\\d{5}([.,]\\d+)?");
  private static final Pattern NANOSECONDS = Pattern.compile("\\.\\d{6}0*[1-9]");
  private static final Pattern LOCAL =
      Pattern.compile("([+-]?\\d{4,6}[-/]\\d\\d?[-/]\\d\\d?[Tt]?)? *[\\d:.]*");

  private TimeText() {}

  /** {@code orders} is asked only about a date that starts with its day or its month. */
  static String normalize(String text, Function<String, DateOrder> orders) {
    String iso =
        HALF_DAY
            .matcher(yearFirst(text, orders))
            .replaceFirst(
                time ->
                    (Integer.parseInt(time.group(1)) % 12
                            + (time.group(3).equalsIgnoreCase("p") ? 12 : 0))
                        + "$2");
    for (Pattern form : List.of(DAY_FIRST, MONTH_FIRST)) {
      Matcher date = form.matcher(iso);
      for (Month month : date.matches() ? Month.values() : new Month[0]) {
        if (month.name().startsWith(date.group("month").toUpperCase(Locale.ROOT))) {
          String rest = Objects.requireNonNullElse(date.group("rest"), "").replaceFirst("^,", "");
          return date.group("year") + "-" + month.getValue() + "-" + date.group("day") + rest;
        }
      }
    }
    Matcher dotted = DOTTED.matcher(iso);
    return dotted.lookingAt() ? dotted.replaceFirst("$1-$2-$3") : iso;
  }

  private static String yearFirst(String text, Function<String, DateOrder> orders) {
    Matcher date = DateOrder.YEAR_LAST.matcher(text);
    if (!date.lookingAt()) {
      return text;
    }
    DateOrder order =
        date.group(1).equals(date.group(3)) ? DateOrder.DAY_FIRST : orders.apply(text);
    return order.isSettled() || order == DateOrder.ANY
        ? date.replaceFirst(order == DateOrder.MONTH_FIRST ? "$4-$1-$3" : "$4-$3-$1")
        : text;
  }

  static boolean hasNanoseconds(String text) {
    return text.indexOf('.') >= 0 && NANOSECONDS.matcher(text).find();
  }

  /** Whether a normalized time ends in an offset or a zone's name. */
  static boolean hasZone(String iso) {
    return !LOCAL.matcher(iso).matches();
  }

  /** The error, with advice, for text that is not a valid date or time. */
  static AnabranchException refuse(String text, DataType type, Function<String, DateOrder> orders) {
    String shown = Failures.shorten(text);
    if (type.kind() == TypeKind.TIME) {
      return SqlState.INVALID_DATETIME.error(
          "'%s' is not a valid TIME. Write it like '13:45:00'.", shown);
    }
    String option = type.kind() == TypeKind.DATE ? "DATE_FORMAT" : "TIMESTAMP_FORMAT";
    String clock = type.kind() == TypeKind.DATE ? "" : " HH24:MI:SS";
    Matcher open = OPEN_ORDER.matcher(text);
    if (SERIAL.matcher(text).matches()) {
      return SqlState.INVALID_DATETIME.error(
          "'%s' is not a valid %s. If it is a spreadsheet's serial date, save the column as dates, or load it as a number and add that many days to 1899-12-30.",
          shown, type);
    } else if (open.matches() && yearFirst(text, orders).equals(text)) {
      String year = open.group(2).length() == 2 ? "YY" : "YYYY";
      boolean mixed =
          DateOrder.YEAR_LAST.matcher(text).lookingAt() && orders.apply(text) == DateOrder.MIXED;
      return SqlState.INVALID_DATETIME.error(
          "'%s' does not start with the year, and %s. Give %s = '%s' or '%s'.",
          shown,
          mixed
              ? "its column has dates with the day first and dates with the month first"
              : "nothing shows which number is the day",
          option,
          ("DD/MM/" + year).replace("/", open.group(1)) + clock,
          ("MM/DD/" + year).replace("/", open.group(1)) + clock);
    }
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not a valid %s. Give its form as %s, or list it in NULL_IF.", shown, type, option);
  }
}

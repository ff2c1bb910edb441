package dev.anabranch.planner.load.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells dates and times in ISO order, where they can mean only one thing. */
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
  private static final Pattern OPEN_ORDER = Pattern.compile("\\d\\d?([-/.])\\d\\d?[-/.]\\d+.*");

  private TimeText() {}

  static String respell(String text) {
    String iso =
        HALF_DAY
            .matcher(text)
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

  /** What to tell the user about a text that is no ISO date or time. */
  static AnabranchException refuse(String text, DataType type) {
    String shown = Failures.shorten(text);
    if (type.kind() == TypeKind.TIME) {
      return SqlState.INVALID_DATETIME.error(
          "'%s' is not a valid TIME. Write it like '13:45:00'.", shown);
    }
    String option = type.kind() == TypeKind.DATE ? "DATE_FORMAT" : "TIMESTAMP_FORMAT";
    String clock = type.kind() == TypeKind.DATE ? "" : " HH24:MI:SS";
    Matcher open = OPEN_ORDER.matcher(text);
    if (open.matches()) {
      return SqlState.INVALID_DATETIME.error(
          "'%s' does not start with the year, and the order of day and month is never guessed. Give %s = '%s' or '%s'.",
          shown,
          option,
          "DD/MM/YYYY".replace("/", open.group(1)) + clock,
          "MM/DD/YYYY".replace("/", open.group(1)) + clock);
    }
    return SqlState.INVALID_DATETIME.error(
        "'%s' is not a valid %s. Give its form as %s, or list it in NULL_IF.", shown, type, option);
  }
}

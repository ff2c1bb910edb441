package dev.anabranch.jdbc.shell;

import static java.util.stream.Collectors.joining;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.type.TypeKind;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Prints a result as CSV. A null is an empty field, and an empty text is two quotes. */
final class CsvPrinter {
  private static final Pattern FORMULA = Pattern.compile("\\s*[-+=@]|[\\t\\r]");

  private CsvPrinter() {}

  /** If {@code guarded}, text that a spreadsheet would run as a formula gets an apostrophe. */
  static void print(Page page, boolean guarded) {
    ResultRows rows = page.rows;
    page.out.println(
        rows.labels().stream().map(name -> field(name, guarded)).collect(joining(",")));
    StringBuilder line = new StringBuilder();
    while (page.next()) {
      line.setLength(0);
      for (int i = 0; i < rows.width(); i++) {
        boolean isText = rows.type(i).kind() == TypeKind.VARCHAR;
        line.append(i == 0 ? "" : ",").append(field(rows.text(i), guarded && isText));
      }
      page.out.println(line);
    }
  }

  private static String field(@Nullable String text, boolean guarded) {
    if (text == null) {
      return "";
    }
    if (text.isEmpty()) {
      return "\"\"";
    }
    return StringEscapeUtils.escapeCsv(
        guarded && FORMULA.matcher(text).lookingAt() ? "'" + text : text);
  }
}

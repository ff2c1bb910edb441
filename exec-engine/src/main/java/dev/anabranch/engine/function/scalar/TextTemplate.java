package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import org.jspecify.annotations.Nullable;

/** The patterns of {@code format}, and the literals that they write. */
final class TextTemplate {
  private TextTemplate() {}

  static String literal(@Nullable String text) {
    return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
  }

  static String format(Row row) {
    String pattern = row.string(0);
    StringBuilder result = new StringBuilder();
    int argument = 1;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      char code = next != '%' ? 0 : ++i < pattern.length() ? pattern.charAt(i) : ' ';
      if (code == 0 || code == '%') {
        result.append(next);
      } else if ("sIL".indexOf(code) < 0) {
        throw SqlState.INVALID_ARGUMENT.error(
            "format knows %%s, %%I, %%L and %%%%, but not '%%%s'.", code);
      } else if (argument == row.count()) {
        throw SqlState.INVALID_ARGUMENT.error("format has too few arguments for its pattern.");
      } else {
        String text = row.text(argument++);
        String plain = text == null ? "" : text;
        result.append(code == 'L' ? literal(text) : code == 'I' ? Names.quote(plain) : plain);
      }
    }
    if (argument == 1 && row.count() > 1) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The pattern '%s' uses none of format's arguments. Write %%s where one belongs.",
          Failures.shorten(pattern));
    }
    return result.toString();
  }
}

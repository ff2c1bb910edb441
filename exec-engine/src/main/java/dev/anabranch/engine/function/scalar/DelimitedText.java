package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Cuts text at a delimiter, and joins it with one. */
final class DelimitedText {
  private DelimitedText() {}

  /** The texts that are not null, with a separator between them. */
  static String join(List<? extends @Nullable String> parts, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (String part : parts) {
      if (part != null) {
        Failures.checkLength(joined.add(part).length());
      }
    }
    return joined.toString();
  }

  static List<String> split(String text, String delimiter) {
    return split(text, delimiter, Integer.MAX_VALUE);
  }

  private static List<String> split(String text, String delimiter, int most) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int at = delimiter.isEmpty() ? -1 : text.indexOf(delimiter);
        at >= 0 && parts.size() < most - 1;
        at = text.indexOf(delimiter, from)) {
      parts.add(text.substring(from, at));
      from = at + delimiter.length();
    }
    parts.add(text.substring(from));
    return parts;
  }

  static List<String> limitedSplit(Row row) {
    long most = row.integer(2, Integer.MAX_VALUE);
    if (most < 1) {
      throw SqlState.INVALID_ARGUMENT.error("The limit of split must be above 0, not %d.", most);
    }
    return split(row.string(0), row.string(1), (int) most);
  }

  static @Nullable List<@Nullable String> toArray(Row row) {
    String text = row.text(0);
    if (text == null || text.isEmpty()) {
      return text == null ? null : List.of();
    }
    String nullText = row.count() > 2 ? row.text(2) : null;
    List<@Nullable String> parts =
        new ArrayList<>(
            row.isNull(1)
                ? text.codePoints().mapToObj(Character::toString).toList()
                : split(text, row.string(1)));
    parts.replaceAll(part -> Objects.equals(part, nullText) ? null : part);
    return parts;
  }
}

package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an array in PostgreSQL's spelling, <code>{1,"a b",NULL}</code>, or in JSON's. */
public final class ArrayParser {
  private final String text;
  private int position = 1;

  private ArrayParser(String text) {
    this.text = text;
  }

  /** The text of each element. An inner array stays in its own spelling. */
  public static List<@Nullable String> elements(String given) {
    String text = given.strip();
    if (text.startsWith("[")) {
      return JsonText.parse(text).valueStream().map(JsonText::text).toList();
    }
    return new ArrayParser(text).all();
  }

  private List<@Nullable String> all() {
    if (!text.startsWith("{") || !text.endsWith("}")) {
      throw invalid();
    }
    List<@Nullable String> elements = new ArrayList<>();
    boolean empty = text.substring(1, text.length() - 1).isBlank();
    while (!empty && position < text.length()) {
      elements.add(unquote(nextElement()));
    }
    return elements;
  }

  /** Reads through the next comma, or the last brace, that is outside quotes and inner braces. */
  private String nextElement() {
    int start = position;
    int depth = 0;
    boolean quoted = false;
    for (; position < text.length(); position++) {
      char next = text.charAt(position);
      if (next == '\\') {
        position++;
      } else if (next == '"' || quoted) {
        quoted ^= next == '"';
      } else if (depth == 0 && (next == ',' || position == text.length() - 1)) {
        return text.substring(start, position++).strip();
      } else {
        depth += next == '{' ? 1 : next == '}' ? -1 : 0;
      }
    }
    throw invalid();
  }

  private @Nullable String unquote(String element) {
    if (element.isEmpty()) {
      throw invalid();
    } else if (element.equalsIgnoreCase("null")) {
      return null;
    }
    return element.startsWith("{") ? element : element.replaceAll("(?s)\\\\(.)|\"", "$1");
  }

  private AnabranchException invalid() {
    return SqlState.INVALID_CAST.error(
        "'%s' is not an array. Write it like '{1,2}', or use ARRAY[1, 2].", Failures.shorten(text));
  }
}

package dev.anabranch.jdbc.review;

import java.util.List;

/**
 * How a printed review is laid out. Stored text must pass through {@link #quoted} or {@link
 * #block}.
 */
public interface Markup {
  /** One line in which no character of the text has any effect. */
  String quoted(String text);

  String strong(String markup);

  /** What a null cell shows, unlike any text. */
  String nothing();

  String heading(int level, String markup);

  String table(List<String> header, List<List<String>> rows);

  /** Lines of stored text, each of which starts with a sign or a space. */
  String block(List<String> lines);
}

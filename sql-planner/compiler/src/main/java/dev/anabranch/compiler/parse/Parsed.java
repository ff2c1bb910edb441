package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script, and the catalog of its {@code IN} clause if it has one.
 *
 * @param redactedText its start, with {@code ?} for each literal and with no comment
 */
public record Parsed(
    Syntax syntax, int parameterCount, @Nullable String catalog, String redactedText) {
  static final int LONGEST_TEXT = 1000;

  /** The grammar sees no text. */
  Parsed(Syntax syntax, int parameterCount, @Nullable String catalog) {
    this(syntax, parameterCount, catalog, "");
  }

  Parsed withText(String text) {
    return new Parsed(syntax, parameterCount, catalog, text);
  }

  /** Cuts a text to the length that a statement's may have, between two characters. */
  public static String abbreviate(String text) {
    return text.length() <= LONGEST_TEXT
        ? text
        : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT - 2, -1)) + "...";
  }
}

package dev.anabranch.compiler.parse;

import java.io.IOException;

/** Reads text between dollar quotes, as in {@code $tag$it's$tag$}. */
final class DollarQuotes {
  private DollarQuotes() {}

  /**
   * Turns the opening quote into an ordinary string. If it is never closed it stays as it is, which
   * no production takes.
   */
  static void read(Token opening, SimpleCharStream input) {
    String quote = opening.image;
    StringBuilder text = new StringBuilder();
    try {
      do {
        text.append(input.readChar());
      } while (text.length() < quote.length()
          || text.indexOf(quote, text.length() - quote.length()) < 0);
      opening.kind = GrammarConstants.QUOTED_STRING;
      opening.image =
          "'" + text.substring(0, text.length() - quote.length()).replace("'", "''") + "'";
    } catch (IOException endOfText) {
      opening.image = quote + text;
    }
    opening.endLine = input.getEndLine();
    opening.endColumn = input.getEndColumn();
  }
}

package dev.anabranch.compiler.parse;

import java.util.ArrayList;
import java.util.List;

/**
 * The text of each statement of a script, fit to show to others. Literals, which may be secrets or
 * row values, become {@code ?}. Comments go, and a long text is cut.
 */
final class RedactedTexts implements GrammarConstants {
  private final List<String> texts = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int line;
  private int column;

  void add(Token token) {
    if (token.kind == SEMICOLON || token.kind == EOF) {
      if (!text.isEmpty()) {
        texts.add(Parsed.abbreviate(text.toString()));
        text.setLength(0);
      }
    } else if (text.length() <= Parsed.LONGEST_TEXT) {
      boolean touches = token.beginLine == line && token.beginColumn == column + 1;
      text.append(touches || text.isEmpty() ? "" : " ")
          .append(isLiteral(token) ? "?" : token.image);
      line = token.endLine;
      column = token.endColumn;
    }
  }

  /** Every kind of string ends in a single quote, and no other token does. */
  private static boolean isLiteral(Token token) {
    return Lexer.isNumber(token) || token.image.endsWith("'");
  }

  String of(int statement) {
    return texts.get(statement);
  }
}

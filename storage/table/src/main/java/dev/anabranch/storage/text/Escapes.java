package dev.anabranch.storage.text;

import java.util.Arrays;

/**
 * Escapes such as {@code \"} and {@code \t}, which the CSV parser does not know. Before it parses,
 * each escaped character that has a meaning for it is replaced by a lone low surrogate.
 */
final class Escapes {
  private static final char FIRST_STAND_IN = '\udc01';
  private static final String LETTERS = "0bfnrtvZ";
  private static final String CONTROLS = "\0\b\f\n\r\t\u000b\u001a";

  private final char escape;
  private final String structural;
  private int lineEnds;

  Escapes(CsvDialect dialect) {
    this.escape = dialect.escape();
    this.structural =
        "\n\r" + dialect.delimiter() + escape + (dialect.quotes() ? dialect.quote() : "");
  }

  char[] hide(Chunk chunk) {
    char[] chars = Arrays.copyOf(chunk.chars(), chunk.length());
    for (int at = 0; at + 1 < chars.length; at++) {
      if (chars[at] == escape) {
        int index = structural.indexOf(chars[++at]);
        chars[at] = index < 0 ? chars[at] : (char) (FIRST_STAND_IN + index);
      }
    }
    return chars;
  }

  /** Whether a field is {@code \N}, which is how databases dump a null. */
  boolean isNull(char[] chars, int start, int end) {
    return end - start == 2 && chars[start] == escape && chars[start + 1] == 'N';
  }

  /** Resolves a field's escapes in place, and returns its new end. An unknown one stays. */
  int resolve(char[] chars, int start, int end) {
    int to = start;
    for (int at = start; at < end; at++) {
      char c = chars[at];
      if (c == escape && at + 1 < end) {
        int index = chars[at + 1] - FIRST_STAND_IN;
        int letter = LETTERS.indexOf(chars[at + 1]);
        if (index >= 0 && index < structural.length()) {
          c = structural.charAt(index);
          lineEnds += c == '\n' ? 1 : 0;
          at++;
        } else if (letter >= 0) {
          c = CONTROLS.charAt(letter);
          at++;
        }
      }
      chars[to++] = c;
    }
    return to;
  }

  /** How many line ends the parser has not seen so far. */
  int hiddenLineEnds() {
    return lineEnds;
  }
}

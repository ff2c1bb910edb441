package dev.anabranch.jdbc.shell;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether typed SQL is finished, without parsing it. */
final class StatementText {
  /**
   * Matches a comment, a quoted string or name, an unclosed opening of one of those, or any other
   * character.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n]*+|/\\*.*?\\*/)"
              + "|\\b[eE]'(?:[^'\\\\]++|\\\\.)*+'|(?<!\\b[eE])'[^']*+'|\"[^\"]*+\"|`[^`]*+`"
              + "|(?<open>['\"`]|/\\*)|\\S",
          Pattern.DOTALL);

  private StatementText() {}

  /** Whether it ends with a semicolon, or holds nothing but comments. */
  static boolean isComplete(String sql) {
    boolean complete = true;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group("open") != null) {
        return false;
      }
      if (token.group("comment") == null) {
        complete = token.group().equals(";");
      }
    }
    return complete;
  }
}

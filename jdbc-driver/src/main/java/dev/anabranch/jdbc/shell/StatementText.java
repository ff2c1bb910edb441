package dev.anabranch.jdbc.shell;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether typed SQL is finished, without parsing it. */
final class StatementText {
  private static final String DOLLARS = "\\$(?:[\\p{L}_][\\p{L}\\w]*)?\\$";

  /**
   * Matches a comment, a quoted string or name, an unclosed opening of one of those, or any other
   * character.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n]*+|/\\*.*?\\*/)"
              + "|\\b[eE]'(?:[^'\\\\]++|\\\\.)*+'|(?<!\\b[eE])'[^']*+'|\"[^\"]*+\"|`[^`]*+`"
              + "|(?<![\\w$])(?<tag>"
              + DOLLARS
              + ").*?\\k<tag>"
              + "|(?<open>['\"`]|/\\*|(?<![\\w$])"
              + DOLLARS
              + ")|\\S",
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

  /** The text from the start of its last statement, which is empty if it holds only comments. */
  static String last(String sql) {
    int start = sql.length();
    boolean between = true;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group("comment") == null) {
        start = between && !token.group().equals(";") ? token.start() : start;
        between = token.group().equals(";");
      }
    }
    return sql.substring(start);
  }
}

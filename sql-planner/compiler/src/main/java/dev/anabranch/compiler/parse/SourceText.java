package dev.anabranch.compiler.parse;

import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The text being parsed, by the lines and columns that tokens carry. Both count from 1. */
final class SourceText {
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");
  private static final int EXCERPT_REACH = 50;

  private final String text;
  private int[] lineStarts = {};

  SourceText(String text) {
    this.text = text;
  }

  String between(Token first, Token last) {
    return text.substring(
        offset(first.beginLine, first.beginColumn), offset(last.endLine, last.endColumn) + 1);
  }

  /** The space and comments between two neighbours. */
  String gap(Token first, Token next) {
    return text.substring(
        offset(first.endLine, first.endColumn) + 1, offset(next.beginLine, next.beginColumn));
  }

  String withQuotesAround(Token word) {
    int start = offset(word.beginLine, word.beginColumn);
    return new StringBuilder(text)
        .insert(start + word.image.length(), '"')
        .insert(start, '"')
        .toString();
  }

  int startOf(SqlParserPos position) {
    return offset(position.getLineNum(), position.getColumnNum());
  }

  int endOf(SqlParserPos position) {
    return offset(position.getEndLineNum(), position.getEndColumnNum()) + 1;
  }

  /** The line around a place, and under it a caret that points there. */
  String excerpt(int line, int column) {
    int place = offset(line, column);
    int start = Math.max(offset(line, 1), place - EXCERPT_REACH);
    String shown = text.substring(start, Math.min(text.length(), place + EXCERPT_REACH));
    return shown.lines().findFirst().orElse("").replace('\t', ' ')
        + "\n"
        + " ".repeat(place - start)
        + "^";
  }

  private int offset(int line, int column) {
    if (lineStarts.length == 0) {
      IntStream later = LINE_BREAK.matcher(text).results().mapToInt(lineBreak -> lineBreak.end());
      lineStarts = IntStream.concat(IntStream.of(0), later).toArray();
    }
    int lineStart = lineStarts[Math.max(0, Math.min(line, lineStarts.length) - 1)];
    return Math.min(text.length(), lineStart + Math.max(0, column - 1));
  }
}

package dev.anabranch.storage.text;

/**
 * Cuts after the last record that holds a value, so that empty rows stay with what follows them:
 * only that shows whether they are padding. It heeds quotes and escapes as the parser does.
 */
final class CsvBoundaries implements Boundaries {
  private final CsvDialect dialect;
  private final boolean mayBePadded;
  private boolean carriageReturns;

  CsvBoundaries(CsvDialect dialect, boolean mayBePadded) {
    this.dialect = dialect;
    this.mayBePadded = mayBePadded;
  }

  @Override
  public Cut cut(char[] chars, int length, boolean ended) {
    int quote = dialect.quotes() ? dialect.quote() : -1;
    int escape = dialect.escapes() ? dialect.escape() : -1;
    int end = 0;
    int filledEnd = 0;
    int lines = 0;
    int linesToEnd = 0;
    int filledLines = 0;
    int closedAt = -1;
    boolean quoted = false;
    for (int at = skip(chars, 0, length, quote, escape);
        at < length;
        at = skip(chars, at + 1, length, quote, escape)) {
      char c = chars[at];
      if (c == escape) {
        at++;
        lines += at < length && Boundaries.endsLine(chars, length, at) ? 1 : 0;
      } else if (c == quote && quoted) {
        quoted = false;
        closedAt = at;
      } else if (c == quote) {
        quoted = at == closedAt + 1 || startsField(chars, at, end);
      } else if (Boundaries.endsLine(chars, length, at)) {
        lines++;
        if (!quoted) {
          carriageReturns |= c == '\r' || (at > 0 && chars[at - 1] == '\r');
          if (!mayBePadded || !isEmpty(chars, end, at)) {
            filledEnd = at + 1;
            filledLines = lines;
          }
          end = at + 1;
          linesToEnd = lines;
        }
      }
    }
    if (ended && end < length) {
      if (!mayBePadded || !isEmpty(chars, end, length) || isLastRowOfExport(chars, end, length)) {
        return new Cut(length, lines, false);
      }
      end = length;
    }
    return filledEnd > 0 ? new Cut(filledEnd, filledLines, false) : new Cut(end, linesToEnd, true);
  }

  /** Passes over plain characters. One thread does this for all, so it is kept a bare loop. */
  private static int skip(char[] chars, int from, int length, int quote, int escape) {
    for (int at = from; at < length; at++) {
      char c = chars[at];
      if (c <= '\r' || c == quote || c == escape) {
        return at;
      }
    }
    return length;
  }

  /** See {@link CsvExport}. A spreadsheet ends its last line, or ends lines with CR LF. */
  private boolean isLastRowOfExport(char[] chars, int start, int end) {
    char last = chars[end - 1];
    return !carriageReturns && end > start && (last == dialect.delimiter() || last == '"');
  }

  /** Whether a record has only blank fields. A lone pair of quotes is a value. */
  private boolean isEmpty(char[] chars, int start, int end) {
    boolean delimited = false;
    boolean quotes = false;
    for (int at = start; at < end; at++) {
      char c = chars[at];
      if (c == dialect.delimiter()) {
        delimited = true;
      } else if (c == dialect.quote()
          && at + 1 < end
          && chars[at + 1] == c
          && (at + 2 == end || chars[at + 2] != c)) {
        quotes = true;
        at++;
      } else if (c > ' ') {
        return false;
      }
    }
    return delimited || !quotes;
  }

  private boolean startsField(char[] chars, int at, int recordStart) {
    int start = at;
    while (dialect.spaced()
        && start > recordStart
        && chars[start - 1] <= ' '
        && chars[start - 1] != dialect.delimiter()) {
      start--;
    }
    if (start == recordStart) {
      return true;
    }
    int escapes = 0;
    while (start - 2 - escapes >= recordStart && chars[start - 2 - escapes] == dialect.escape()) {
      escapes++;
    }
    return chars[start - 1] == dialect.delimiter() && (!dialect.escapes() || escapes % 2 == 0);
  }
}

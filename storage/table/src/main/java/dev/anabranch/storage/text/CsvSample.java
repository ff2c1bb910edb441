package dev.anabranch.storage.text;

import dev.anabranch.storage.error.AnabranchException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The first records of a text in one dialect, empty ones left out. There are none if the first
 * cannot be read so.
 */
record CsvSample(CsvDialect dialect, List<Row> rows) {
  private static final int ROWS = 30;
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[-\\d.,:/ ]*");

  /** Its line counts from the text's first, which is 1. */
  record Row(int line, List<String> cells, boolean quotedWords, boolean strayQuotes) {
    int width() {
      return cells.size();
    }

    long count(Predicate<String> test) {
      return cells.stream().filter(test).count();
    }

    long filled() {
      return count(cell -> !cell.isEmpty());
    }

    boolean hasNumber() {
      return count(NUMBER.asMatchPredicate()) > 0;
    }
  }

  /** With {@code named}, the first line is a header, and shows whether spaces follow delimiters. */
  static CsvSample of(Chunk text, CsvDialect plain, boolean named) {
    CsvDialect dialect =
        new CsvDialect(
            plain.delimiter(), plain.quote(), plain.escape(), named && isSpaced(text, plain));
    CsvRecords records = new CsvRecords(text, dialect, "");
    List<Row> rows = new ArrayList<>();
    try {
      while (rows.size() < ROWS && records.next()) {
        if (!records.isEmpty()) {
          rows.add(
              new Row(
                  (int) records.line(),
                  IntStream.range(0, records.width())
                      .mapToObj(
                          i -> records.isQuoted(i) ? records.text(i) : records.text(i).strip())
                      .toList(),
                  IntStream.range(0, records.width())
                      .anyMatch(i -> records.isQuoted(i) && CsvExport.isPlainWord(records.text(i))),
                  IntStream.range(0, records.width())
                      .anyMatch(
                          i ->
                              !records.isQuoted(i)
                                  && records.text(i).indexOf(dialect.quote()) >= 0)));
        }
      }
    } catch (AnabranchException cutShort) {
      // A sample may end within a quoted field. A real fault is met again when the rows are read.
    }
    return new CsvSample(dialect, rows);
  }

  private static boolean isSpaced(Chunk text, CsvDialect dialect) {
    char[] chars = text.chars();
    boolean quoted = false;
    boolean spaced = false;
    for (int at = 0; at < text.length() && chars[at] != '\n' && chars[at] != '\r'; at++) {
      quoted ^= dialect.quotes() && chars[at] == dialect.quote();
      if (!quoted && chars[at] == dialect.delimiter()) {
        spaced = at + 1 < text.length() && chars[at + 1] == ' ' && dialect.delimiter() != ' ';
        if (!spaced) {
          return false;
        }
      }
    }
    return spaced;
  }

  Row first() {
    return rows.get(0);
  }

  int width() {
    return rows.isEmpty() ? 0 : first().width();
  }

  List<Row> below() {
    return rows.subList(1, rows.size());
  }

  /** Whether the rows are as wide as the first. */
  boolean isEven() {
    return endsWithDelimiters() || below().stream().allMatch(row -> row.width() == width());
  }

  /** Whether each row below the first has one more field, which is empty. */
  boolean endsWithDelimiters() {
    return rows.size() > 1
        && below().stream()
            .allMatch(row -> row.width() == width() + 1 && row.cells().get(width()).isEmpty());
  }
}

package dev.anabranch.storage.text;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is laid out.
 *
 * @param names the header's cells; with no header, as many empty ones as the first row has fields
 * @param firstLine where the header is
 * @param width the fields of a row: one more than the names if rows end with a delimiter
 * @param titled whether text above the header was passed over unasked
 * @param spaced whether the header has a space after each delimiter, which is then no data
 */
public record CsvLayout(
    char delimiter, boolean spaced, List<String> names, long firstLine, int width, boolean titled) {
  private static final int MOST_TITLE_LINES = 20;
  private static final int SAMPLE_ROWS = 30;
  private static final char[] DELIMITERS = {',', ';', '\t', '|'};

  /** A line that may be the header, and the rows from there on. */
  private record Candidate(int line, char delimiter, List<Row> rows) {
    List<String> cells() {
      return rows.get(0).cells();
    }

    long count(Predicate<String> test) {
      return cells().stream().filter(test).count();
    }

    long filled() {
      return count(cell -> !cell.isEmpty());
    }

    /** A spreadsheet pads a title with empty cells, up to the width of the rows. */
    boolean headsATable() {
      long alike = rows.stream().filter(row -> row.cells().size() == cells().size()).count();
      return cells().size() > 1
          && 2 * alike > rows.size()
          && 2 * filled() >= cells().size()
          && (filled() > 1 || cells().get(0).isEmpty());
    }
  }

  private record Row(long line, List<String> cells) {}

  /**
   * Finds the header and the delimiter, and leaves the chunker before the header. There is no
   * layout if there is no row. {@code isColumn} knows the names to expect, if any are.
   */
  public static Optional<CsvLayout> find(
      Chunker chunker, FileFormat format, @Nullable Predicate<String> isColumn, String location) {
    chunker.skipLines(format.skippedLines());
    while (chunker.peek().isBlank() && !chunker.ended()) {
      chunker.skipLines(Math.max(1, chunker.peek().lines().count() - 1));
    }
    List<String> lines = chunker.peek().lines().limit(MOST_TITLE_LINES * SAMPLE_ROWS).toList();
    List<Candidate> candidates = new ArrayList<>();
    for (int line = 0; line < lines.size() && candidates.size() < MOST_TITLE_LINES; line++) {
      Candidate candidate = candidateAt(line, lines, format);
      if (candidate != null) {
        candidates.add(candidate);
        if (!format.header()
            || (isColumn != null && candidate.count(isColumn) == candidate.cells().size())) {
          break;
        }
      }
    }
    if (candidates.isEmpty()) {
      if (lines.stream().allMatch(line -> line.matches("[\\s,;|]*")) && chunker.ended()) {
        return Optional.empty();
      }
      throw SqlState.BAD_VALUE.error(
          "%s, line %d: no line here reads as CSV. Check its quotes, or give FIELD_DELIMITER or SKIP_HEADER.",
          location, chunker.line());
    }
    Candidate header = choose(candidates, isColumn);
    boolean titled =
        lines.subList(0, header.line()).stream().anyMatch(line -> !line.matches("[\\s,;|]*"));
    if (titled && !format.header()) {
      throw SqlState.BAD_VALUE.error(
          "%s, line %d: the quotes of the first row do not pair up. Mend them, or give SKIP_HEADER.",
          location, chunker.line());
    }
    chunker.skipLines(header.line());
    boolean spaced = isSpaced(lines.get(header.line()), header.delimiter(), format);
    chunker.heedQuotes(header.delimiter(), spaced);
    int names = header.cells().size();
    boolean trailing =
        header.rows().size() > 1
            && header.rows().stream()
                .skip(1)
                .map(Row::cells)
                .allMatch(cells -> cells.size() == names + 1 && cells.get(names).isEmpty());
    return Optional.of(
        new CsvLayout(
            header.delimiter(),
            spaced,
            header.cells(),
            chunker.line(),
            trailing ? names + 1 : names,
            titled));
  }

  private static boolean isSpaced(String header, char delimiter, FileFormat format) {
    return format.header()
        && header.contains(delimiter + " ")
        && header.replace(delimiter + " ", "").indexOf(delimiter) < 0;
  }

  /** A line as full as the header is no title: it would be a row that is silently lost. */
  private static Candidate choose(
      List<Candidate> candidates, @Nullable Predicate<String> isColumn) {
    Candidate best = candidates.get(0);
    if (isColumn == null) {
      best = candidates.stream().filter(Candidate::headsATable).findFirst().orElse(best);
    } else {
      for (Candidate candidate : candidates) {
        best = candidate.count(isColumn) > best.count(isColumn) ? candidate : best;
      }
    }
    Candidate header = best;
    boolean onlyTitles =
        candidates.subList(0, candidates.indexOf(header)).stream()
            .allMatch(
                above ->
                    above.delimiter() != header.delimiter() || above.filled() < header.filled());
    return onlyTitles ? header : candidates.get(0);
  }

  private static @Nullable Candidate candidateAt(int line, List<String> lines, FileFormat format) {
    if (lines.get(line).isBlank()) {
      return null;
    }
    List<String> below = lines.subList(line, Math.min(lines.size(), line + SAMPLE_ROWS));
    String sample = String.join("\n", below);
    char delimiter =
        format.delimiter() != null
            ? format.delimiter()
            : detect(format.header() ? below.get(0) : sample);
    CsvRecords records =
        new CsvRecords(
            new Chunk(sample.toCharArray(), sample.length(), 0),
            delimiter,
            isSpaced(below.get(0), delimiter, format),
            "");
    List<Row> rows = new ArrayList<>();
    try {
      while (records.next()) {
        rows.add(
            new Row(
                records.line(),
                IntStream.range(0, records.width())
                    .mapToObj(i -> records.text(i).strip())
                    .toList()));
      }
    } catch (AnabranchException cutShort) {
      // A sample may end within a quoted field. A real fault is met again when the rows are read.
    }
    return rows.isEmpty() || rows.get(0).line() > 0 ? null : new Candidate(line, delimiter, rows);
  }

  private static char detect(String sample) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setDelimiterDetectionEnabled(true, DELIMITERS);
    settings.setReadInputOnSeparateThread(false);
    settings.setInputBufferSize(sample.length() + 2);
    settings.getFormat().setComment('\0');
    CsvParser parser = new CsvParser(settings);
    parser.beginParsing(new StringReader(sample + "\n"));
    char detected = parser.getDetectedFormat().getDelimiter();
    parser.stopParsing();
    return new String(DELIMITERS).indexOf(detected) < 0 ? DELIMITERS[0] : detected;
  }
}

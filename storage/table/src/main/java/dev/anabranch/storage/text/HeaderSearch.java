package dev.anabranch.storage.text;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.CsvLayout.Expected;
import dev.anabranch.storage.text.CsvSample.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sniffs a CSV file's header and delimiter. The header is the first line, unless a later one names
 * the expected columns or an empty row separates a title from it. If in doubt, it fails.
 */
final class HeaderSearch {
  private static final int MOST_TITLE_LINES = 20;
  private static final Pattern EXCEL_HINT = Pattern.compile("sep=([^\"\r\n])\\R");
  private static final Pattern DOUBLED_LINE_END = Pattern.compile("[^\"\r\n]*+\r\r\n");
  private static final Pattern PADDING = Pattern.compile("([\\s,;|]|\"\")*+");

  private final Chunker chunker;
  private final FileFormat format;
  private final @Nullable Expected expected;
  private final String location;
  private String delimiters;
  private @Nullable String warning;

  HeaderSearch(Chunker chunker, FileFormat format, @Nullable Expected expected, String location) {
    this.chunker = chunker;
    this.format = format;
    this.expected = expected;
    this.location = location;
    this.delimiters =
        format.delimiter() != null
            ? format.delimiter().toString()
            : format.usualDelimiter(location) + CsvDialect.USUAL_DELIMITERS;
  }

  Optional<CsvLayout> layout() {
    skipWhatWasAsked();
    if (!format.header()) {
      return withoutHeader();
    }
    skipPadding();
    String text = chunker.peekLines();
    if (text.isEmpty()) {
      return Optional.empty();
    }
    int title = expected == null ? titleByLayout(text) : titleByNames(text, expected);
    if (title > 0) {
      warning = "The lines above the header of %s were passed over as a title.".formatted(location);
      chunker.skipLines(title);
      text = chunker.peekLines();
    }
    CsvSample sample = settled(samples(text));
    if (expected == null && sample.width() == 1 && format.skippedLines() == null) {
      requireOneColumn(sample);
    }
    if (sample.width() == 1 && format.delimiter() == null && !sample.endsWithDelimiters()) {
      sample = CsvSample.of(Chunk.of(text), CsvDialect.of(CsvDialect.ONE_COLUMN, format), true);
    }
    return Optional.of(layoutOf(sample, text));
  }

  private CsvLayout layoutOf(CsvSample sample, String text) {
    return new CsvLayout(
        sample.dialect(),
        sample.first().cells(),
        chunker.line(),
        sample.width() + (format.header() && sample.endsWithDelimiters() ? 1 : 0),
        sample.rows().stream().anyMatch(Row::quotedWords),
        DOUBLED_LINE_END.matcher(text).lookingAt(),
        warning);
  }

  private void skipWhatWasAsked() {
    int count = Objects.requireNonNullElse(format.skippedLines(), 0);
    Matcher hint = EXCEL_HINT.matcher(chunker.peek());
    if (hint.lookingAt()) {
      delimiters = format.delimiter() == null ? hint.group(1) : delimiters;
      chunker.skipLines(1);
      count = Math.max(0, count - 1);
    }
    if (count > 0) {
      chunker.skipLines(count - 1);
      if (format.headerGiven() != null || !skipsTheHeader(chunker.peekLines())) {
        chunker.skipLines(1);
      }
    }
  }

  /**
   * Whether the last line that {@code SKIP_HEADER} skips is the header itself, as it is in other
   * databases. It is then kept, so that no data row is taken for the header. Fails if unsure.
   */
  private boolean skipsTheHeader(String text) {
    CsvSample skipped = samples(text).stream().findFirst().orElse(null);
    if (skipped == null || skipped.first().line() > 1) {
      return false;
    }
    Row line = skipped.first();
    Row next = skipped.rows().size() > 1 ? skipped.rows().get(1) : null;
    if (expected != null) {
      long named = line.count(expected.isColumn());
      long nextNamed = next == null ? 0 : next.count(expected.isColumn());
      if (next != null
          && nextNamed >= named
          && (2 * nextNamed > next.filled() || nextNamed >= expected.count())) {
        return false;
      } else if (named > 0 && (named == line.filled() || named >= expected.count())) {
        return true;
      }
    }
    if (next != null && mayHead(line, next)) {
      throw refusal(
          "SKIP_HEADER passes over lines above the header, and this one looks like the header itself. Leave it out to match columns by these names, or add HEADER = FALSE to take them in order. If the next line is the header, add HEADER = TRUE.");
    }
    return false;
  }

  /**
   * Whether the line could be a header and not a title. A title has few cells, and a line with only
   * its first cell filled is a title even above a row of numbers.
   */
  private static boolean mayHead(Row line, Row next) {
    boolean titled = line.filled() == 1 && !line.cells().get(0).isEmpty() && next.filled() > 1;
    return (next.hasNumber() && !line.hasNumber() && !titled)
        ? 2 * line.filled() >= next.filled()
        : (line.filled() >= next.filled()
            || (line.width() == next.width() && 2 * line.filled() > line.width()));
  }

  private void skipPadding() {
    for (long empty = 1; empty > 0; chunker.skipLines(empty)) {
      empty = chunker.peekLines().lines().takeWhile(PADDING.asMatchPredicate()).count();
    }
  }

  /** Even an empty first row is a row here, so nothing more is passed over. */
  private Optional<CsvLayout> withoutHeader() {
    String text = chunker.peekLines();
    if (expected != null && expected.count() == 1) {
      delimiters = delimiters.substring(0, 1);
    }
    String filled =
        text.lines().dropWhile(PADDING.asMatchPredicate()).collect(Collectors.joining("\n"));
    if (!filled.isEmpty()) {
      return Optional.of(layoutOf(settled(samples(filled)), text));
    }
    int seen =
        delimiters
            .chars()
            .filter(c -> text.indexOf(c) >= 0)
            .findFirst()
            .orElse(delimiters.charAt(0));
    CsvDialect dialect = CsvDialect.of((char) seen, format);
    return text.lines()
        .findFirst()
        .map(line -> List.of(line.split(Pattern.quote("" + dialect.delimiter()), -1)))
        .map(
            cells ->
                new CsvLayout(dialect, cells, chunker.line(), cells.size(), false, false, null));
  }

  /**
   * How many title lines precede the line that names the most expected columns. A line with as many
   * cells as the header never counts as a title, since it could be a data row.
   */
  private int titleByNames(String text, Expected columns) {
    int best = 0;
    long mostNames = 0;
    String rest = text;
    for (int line = 0; line < MOST_TITLE_LINES && !rest.isEmpty(); line++) {
      List<CsvSample> samples = samples(rest);
      if (!samples.isEmpty() && samples.get(0).first().line() == 1) {
        CsvSample sample = samples.get(0);
        long names = sample.first().count(columns.isColumn());
        int above = line;
        if (names > mostNames
            && CsvSample.of(Chunk.of(text), sample.dialect(), true).rows().stream()
                .allMatch(row -> row.line() > above || row.filled() < sample.first().filled())) {
          best = line;
          mostNames = names;
        }
        if (names == sample.first().filled() || names >= columns.count()) {
          break;
        }
      }
      rest = rest.replaceFirst("^[^\r\n]*+(\r\n|\r|\n)?", "");
    }
    return best;
  }

  /** How many title lines there are: lines of one cell, ending in a comment or an empty row. */
  private int titleByLayout(String text) {
    List<CsvSample> samples = samples(text);
    if (format.skippedLines() != null || samples.isEmpty()) {
      return 0;
    }
    List<Row> rows = samples.get(0).rows();
    int single = (int) rows.stream().takeWhile(row -> row.filled() == 1).count();
    Row first = rows.get(0);
    if (single > 0 && single < rows.size()) {
      Row header = rows.get(single);
      String above = text.lines().skip(header.line() - 2L).findFirst().orElse("");
      boolean apart = PADDING.matcher(above).matches() || above.startsWith("#");
      if (apart && namesMoreThan(header, first) && !header.hasNumber()) {
        return header.line() - 1;
      }
    }
    Row next = rows.get(Math.min(Math.max(1, single), rows.size() - 1));
    if (first.width() > 1
        && namesMoreThan(next, first)
        && (2 * first.filled() < first.width() || !next.hasNumber())) {
      throw titleOrHeader(next);
    }
    return 0;
  }

  /**
   * Whether the lower row fills more cells. An unnamed first column, of row labels, is allowed for.
   */
  private static boolean namesMoreThan(Row lower, Row upper) {
    boolean rowNames = upper.cells().get(0).isEmpty() && !lower.cells().get(0).isEmpty();
    return lower.filled() > upper.filled() + (rowNames ? 1 : 0)
        && (upper.width() == 1 || upper.width() == lower.width());
  }

  private void requireOneColumn(CsvSample sample) {
    Optional<Row> wider = sample.below().stream().filter(row -> row.filled() > 1).findFirst();
    if (wider.isPresent()) {
      throw titleOrHeader(wider.get());
    }
    String rest = chunker.peekLines().replaceFirst("^[^\r\n]*+\\s*+", "");
    samples(rest).stream()
        .filter(other -> other.width() > 1 && other.isEven())
        .findFirst()
        .ifPresent(
            other ->
                warning =
                    "%s was read as one column, since its first line has no delimiter. If that line is a title, and %s parts the fields below, give SKIP_HEADER."
                        .formatted(location, other.dialect().spelling()));
  }

  private AnabranchException titleOrHeader(Row fuller) {
    long line = chunker.line() + fuller.line() - 1;
    return refusal(
        "it names fewer columns than line %d fills. If that is the header, give SKIP_HEADER = %d. If this is, give SKIP_HEADER = 0."
            .formatted(line, line - 1));
  }

  /** The ways to read the text's first row, the likeliest first. */
  private List<CsvSample> samples(String text) {
    Chunk chunk = Chunk.of(text);
    List<CsvSample> samples =
        delimiters
            .chars()
            .distinct()
            .filter(c -> c != format.quote() && c != format.escape())
            .mapToObj(c -> CsvSample.of(chunk, CsvDialect.of((char) c, format), format.header()))
            .filter(sample -> !sample.rows().isEmpty())
            .toList();
    return samples.stream()
        .sorted(
            Comparator.comparingLong(this::likelihood).thenComparing(CsvSample::width).reversed())
        .toList();
  }

  /**
   * Scores a dialect: expected names count most, then balanced quotes, then a split into even rows.
   */
  private long likelihood(CsvSample sample) {
    long expectation =
        expected == null
            ? 0
            : format.header()
                ? sample.first().count(expected.isColumn())
                : sample.width() == expected.count() ? 1 : 0;
    return 8 * expectation
        + (sample.first().strayQuotes() ? 0 : 4)
        + (sample.width() == 1 ? 0 : sample.isEven() ? 2 : 1);
  }

  private CsvSample settled(List<CsvSample> samples) {
    if (samples.isEmpty()) {
      throw refusal(
          "its quotes do not pair up. Give QUOTE = '' if they are plain text, ESCAPE = '\\' if a backslash escapes them, or FIELD_DELIMITER or SKIP_HEADER.");
    }
    CsvSample best = samples.get(0);
    List<CsvSample> rivals =
        samples.stream()
            .filter(sample -> sample.width() > 1 && likelihood(sample) == likelihood(best))
            .toList();
    if (rivals.size() > 1 && best.isEven()) {
      throw refusal(
          "more than one delimiter fits. Give FIELD_DELIMITER = %s."
              .formatted(
                  rivals.stream()
                      .map(sample -> sample.dialect().spelling())
                      .collect(Collectors.joining(" or "))));
    }
    return best;
  }

  private AnabranchException refusal(String reason) {
    return SqlState.BAD_VALUE.error("%s, line %d: %s", location, chunker.line(), reason);
  }
}

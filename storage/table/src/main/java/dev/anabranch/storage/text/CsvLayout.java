package dev.anabranch.storage.text;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is laid out.
 *
 * @param names the header's cells; with no header, the first row's
 * @param firstLine where the header is
 * @param width the fields of a row: one more than the names if rows end with a delimiter
 * @param quotesFreely whether even plain words are in quotes, which then say nothing of a type
 * @param doubledLineEnds whether lines end in CR CR LF, as when Python writes CSV in text mode
 * @param warning what was assumed, if the user should know
 */
public record CsvLayout(
    CsvDialect dialect,
    List<String> names,
    long firstLine,
    int width,
    boolean quotesFreely,
    boolean doubledLineEnds,
    @Nullable String warning) {

  /**
   * The columns that a file is read for.
   *
   * @param count how many fields a file with no header has at least
   */
  public record Expected(Predicate<String> isColumn, int count) {}

  /** The header's names, up to its last. A field with no name is called after its position. */
  public List<String> columnNames() {
    int count = names.size();
    while (count > 1 && names.get(count - 1).isEmpty()) {
      count--;
    }
    return IntStream.range(0, count)
        .mapToObj(i -> names.get(i).isEmpty() ? positionName(i) : names.get(i))
        .toList();
  }

  public static String positionName(int field) {
    return "column" + (field + 1);
  }

  /** Whether the field is quoted without need, which marks it as text and not as a number. */
  public boolean marksText(CsvRecords record, int field) {
    return !quotesFreely
        && record.isQuoted(field)
        && record.text(field).chars().noneMatch(c -> c == ',' || c == dialect.delimiter());
  }

  /**
   * Finds the header and the delimiter, and leaves the chunker before the header. There is no
   * layout if there is no row.
   */
  public static Optional<CsvLayout> find(
      Chunker chunker, FileFormat format, @Nullable Expected expected, String location) {
    Optional<CsvLayout> found = new HeaderSearch(chunker, format, expected, location).layout();
    found.ifPresent(
        layout ->
            chunker.cutAt(new CsvBoundaries(layout.dialect(), format.skipEmptyRows() == null)));
    return found;
  }
}

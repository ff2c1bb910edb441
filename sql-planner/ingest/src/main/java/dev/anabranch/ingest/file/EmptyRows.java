package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.storage.text.CsvRecords;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an empty CSV record is a row of nulls, as a database exports it, or a
 * spreadsheet's padding. Unless {@code SKIP_EMPTY_ROWS} is given this is a guess, so it warns of
 * its choice.
 */
final class EmptyRows {
  private final CsvColumns file;
  private final boolean padding;
  private final @Nullable Boolean skip;
  private final Set<Boolean> warned = new HashSet<>();
  private boolean afterBlankLine;

  /** {@code padding} is true if only empty records remain in the file. */
  EmptyRows(CsvColumns file, boolean padding) {
    this.file = file;
    this.padding = padding;
    this.skip = file.source().format().skipEmptyRows();
  }

  boolean isRow(CsvRecords record) {
    if (!record.isEmpty()) {
      afterBlankLine = false;
      return true;
    } else if (record.width() == 1 && (file.named() > 1 || file.layout().doubledLineEnds())) {
      afterBlankLine = true;
      return false;
    } else if (skip != null) {
      return !skip;
    }
    boolean row = !padding && !afterBlankLine && file.fits(record) && !lacksRequiredValue(record);
    afterBlankLine = false;
    if (warned.add(row)) {
      warn(row, record.line());
    }
    return row;
  }

  private boolean lacksRequiredValue(CsvRecords record) {
    int[] fields = file.fields();
    return IntStream.range(0, fields.length)
        .filter(column -> fields[column] != ColumnMatcher.NONE)
        .anyMatch(
            column ->
                file.source().columns().get(column).required() && record.isNull(fields[column]));
  }

  private void warn(boolean row, long line) {
    file.source()
        .notes()
        .warn(
            row
                ? "files have empty rows that were read"
                : "files have empty rows that were passed over",
            file.location(),
            "%s has empty rows, as at line %d, which were %s."
                .formatted(
                    file.location(),
                    line,
                    row
                        ? "read as rows with no values. SKIP_EMPTY_ROWS = TRUE passes them over"
                        : "passed over as padding. SKIP_EMPTY_ROWS = FALSE reads them as nulls"));
  }
}

package dev.anabranch.storage.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV. A null is an empty field, and an empty text is two quotes. */
public final class CsvRowWriter {
  /** A spreadsheet skips leading space, and takes the full-width signs for the ASCII ones. */
  private static final Pattern FORMULA =
      Pattern.compile("[\t\r\n]|\\s*[-=+@\uff1d\uff0b\uff0d\uff20]");

  private final CsvWriter csv;
  private final List<Field> fields;
  private final boolean guarded;
  private final BiFunction<Object, DataType, String> spelling;

  /**
   * Takes a {@code csv} that quotes empty text.
   *
   * @param guarded whether text that a spreadsheet would run as a formula gets an apostrophe
   * @param spelling gives the text of each value that is not itself text
   */
  CsvRowWriter(
      CsvWriter csv,
      List<Field> fields,
      boolean guarded,
      BiFunction<Object, DataType, String> spelling) {
    this.csv = csv;
    this.fields = fields;
    this.guarded = guarded;
    this.spelling = spelling;
  }

  /** Writes a header and the rows with as few quotes as CSV allows, and leaves {@code out} open. */
  public static void writePlain(
      BatchStream rows, List<Field> fields, ZoneId zone, boolean guarded, Writer out)
      throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.PLATFORM)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(out);
    CsvRowWriter writer =
        new CsvRowWriter(csv, fields, guarded, (value, type) -> ValueText.of(value, type, zone));
    writer.writeHeader();
    csv.flush();
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; row < batch.size(); row++) {
        writer.writeRow(batch.row(row));
      }
      // The next batch may be slow to come, or fail.
      csv.flush();
    }
  }

  void writeHeader() {
    csv.writeRecord(fields.stream().map(field -> guard(field.name())).toList());
  }

  void writeRow(List<? extends @Nullable Object> values) {
    @Nullable String[] cells = new String[fields.size()];
    for (int column = 0; column < cells.length; column++) {
      Object value = values.get(column);
      if (value instanceof String text) {
        cells[column] = guard(text);
      } else if (value != null) {
        cells[column] = spelling.apply(value, fields.get(column).type());
      }
    }
    csv.writeRecord(cells);
  }

  private String guard(String text) {
    return guarded && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}

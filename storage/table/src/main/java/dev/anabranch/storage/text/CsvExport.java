package dev.anabranch.storage.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV in which a null is an empty field, an empty text is quoted, and nested values are
 * JSON.
 */
record CsvExport(FileFormat format, List<Field> fields, ZoneId zone) {
  private static final Pattern FORMULA =
      Pattern.compile("[\t\r\n]|\\s*[-=+@\uff1d\uff0b\uff0d\uff20]");

  void write(BatchStream rows, Writer out, String location) throws IOException {
    char usual = FileFormat.extension(location).equals("tsv") ? '\t' : ',';
    if (format.spreadsheetSafe() && format.encoding().equals(StandardCharsets.UTF_8)) {
      // Without a byte order mark, Excel takes the file for the system's own encoding.
      out.write('\ufeff');
    }
    try (CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(Objects.requireNonNullElse(format.delimiter(), usual))
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(
                format.spreadsheetSafe() ? QuoteStrategies.NON_EMPTY : QuoteStrategies.EMPTY)
            .build(out)) {
      if (format.header()) {
        csv.writeRecord(fields.stream().map(field -> guarded(field.name())).toList());
      }
      @Nullable String[] cells = new String[fields.size()];
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.size(); row++) {
          for (int column = 0; column < cells.length; column++) {
            Object value = Values.get(batch.column(column), row);
            cells[column] = value == null ? null : text(value, fields.get(column).type());
          }
          csv.writeRecord(cells);
        }
      }
    }
  }

  private String text(Object value, DataType type) throws IOException {
    if (type.kind().isNested()) {
      return new JsonExport(zone).text(value, type);
    }
    return value instanceof String text ? guarded(text) : ValueText.of(value, type, zone);
  }

  private String guarded(String text) {
    return format.spreadsheetSafe() && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}

package dev.anabranch.storage.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a CSV file that loads back equal. Nested values are JSON. A last row that is empty gets no
 * line end, which tells it from a spreadsheet's padding.
 */
record CsvExport(FileFormat format, List<Field> fields, ZoneId zone) {
  /** Text that a reader with no types would take for a number, a time or a truth value. */
  private static final Pattern TYPED =
      Pattern.compile(
          "(?is)[-+\\u2212.\\d].*|[a-z]{3,9}\\.?[- ]\\d\\d?[- ]\\d{4}.*|true|false|nan|inf(inity)?");

  private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\d_ ]*+(?<! )");

  /**
   * With a semicolon delimiter, a reader could take the point in 1.234 for a thousands separator.
   */
  private static final Pattern THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  /** Whether it is of the texts that an export never quotes. */
  static boolean isPlainWord(String text) {
    return WORD.matcher(text).matches() && !TYPED.matcher(text).matches();
  }

  void write(BatchStream rows, Writer out, String location) throws IOException {
    if (format.spreadsheetSafe() && format.encoding().equals(StandardCharsets.UTF_8)) {
      // Without a byte order mark, Excel takes the file for the system's own encoding.
      out.write('\ufeff');
    }
    CsvWriter.CsvWriterBuilder dialect =
        CsvWriter.builder()
            .fieldSeparator(format.usualDelimiter(location))
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new Quoting());
    CsvWriter csv = dialect.build(out);
    CsvRowWriter writer = rowWriter(csv);
    if (format.header()) {
      writer.writeHeader();
    }
    List<@Nullable Object> last = null;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; row < batch.size(); row++) {
        if (last != null) {
          writer.writeRow(last);
        }
        last = batch.row(row);
      }
    }
    if (last != null && isEmpty(last)) {
      csv.flush();
      StringWriter line = new StringWriter();
      try (CsvWriter lastCsv = dialect.build(line)) {
        rowWriter(lastCsv).writeRow(last.size() == 1 ? List.of("") : last);
      }
      out.write(line.toString(), 0, line.getBuffer().length() - 1);
    } else if (last != null) {
      writer.writeRow(last);
    }
    csv.close();
  }

  private CsvRowWriter rowWriter(CsvWriter csv) {
    return new CsvRowWriter(csv, fields, format.spreadsheetSafe(), this::text);
  }

  /** A lone empty text is in quotes, and so is no padding. */
  private static boolean isEmpty(List<@Nullable Object> values) {
    return values.stream()
        .allMatch(value -> value == null || (values.size() > 1 && value.equals("")));
  }

  /** Quotes whatever a reader could take for something else. */
  private final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      boolean isName = format.header() && line == 1;
      boolean showsDelimiter = isName || !format.header() || fields.size() == 1;
      return format.spreadsheetSafe()
          || isMargin(value.charAt(0))
          || isMargin(value.charAt(value.length() - 1))
          || (showsDelimiter
              && CsvDialect.USUAL_DELIMITERS.chars().anyMatch(c -> value.indexOf(c) >= 0))
          || value.indexOf(CsvDialect.ONE_COLUMN) >= 0
          || (line == 1 && value.startsWith("sep="))
          || (!isName
              && fields.get(field).type().kind() == TypeKind.VARCHAR
              && TYPED.matcher(value).matches());
    }

    private static boolean isMargin(char c) {
      return c <= ' ' || c == '\ufeff' || Character.isSpaceChar(c);
    }
  }

  private String text(Object value, DataType type) {
    if (type.kind().isContainer()) {
      return new JsonRowWriter(zone).text(value, type);
    }
    String text = ValueText.of(value, type, zone);
    return Objects.equals(format.delimiter(), ';') && THOUSANDS.matcher(text).matches()
        ? text + "0"
        : text;
  }
}

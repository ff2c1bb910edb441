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
import dev.anabranch.storage.vector.Values;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV in which a null is an empty field, an empty text is quoted, and nested values are
 * JSON. A last row that is empty gets no line end, which tells it from a spreadsheet's padding.
 */
record CsvExport(FileFormat format, List<Field> fields, ZoneId zone) {
  private static final Pattern FORMULA =
      Pattern.compile("[\t\r\n]|\\s*[-=+@\uff1d\uff0b\uff0d\uff20]");

  /** Text that a reader with no types would take for a number, a time or a truth value. */
  private static final Pattern TYPED =
      Pattern.compile(
          "(?is)[-+\\u2212.\\d].*|[a-z]{3,9}\\.?[- ]\\d\\d?[- ]\\d{4}.*|true|false|nan|inf(inity)?");

  private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\d_ ]*+(?<! )");

  /** Between semicolons, a reader cannot tell this from a thousand and something. */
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
    if (format.header()) {
      csv.writeRecord(fields.stream().map(field -> guarded(field.name())).toList());
    }
    @Nullable String[] last = null;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; row < batch.size(); row++) {
        if (last != null) {
          csv.writeRecord(last);
        }
        last = cells(batch, row);
      }
    }
    if (last != null && isEmpty(last)) {
      csv.flush();
      StringWriter line = new StringWriter();
      dialect.build(line).writeRecord(last.length == 1 ? new String[] {""} : last).flush();
      out.write(line.toString(), 0, line.getBuffer().length() - 1);
    } else if (last != null) {
      csv.writeRecord(last);
    }
    csv.close();
  }

  private @Nullable String[] cells(Batch batch, int row) throws IOException {
    @Nullable String[] cells = new String[fields.size()];
    for (int column = 0; column < cells.length; column++) {
      Object value = Values.get(batch.column(column), row);
      cells[column] = value == null ? null : text(value, fields.get(column).type());
    }
    return cells;
  }

  /** A lone empty text is in quotes, and so is no padding. */
  private static boolean isEmpty(@Nullable String[] cells) {
    return Arrays.stream(cells)
        .allMatch(cell -> cell == null || (cells.length > 1 && cell.isEmpty()));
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

  private String text(Object value, DataType type) throws IOException {
    if (type.kind().isNested()) {
      return new JsonExport(zone).text(value, type);
    }
    if (value instanceof String text) {
      return guarded(text);
    }
    String text = ValueText.of(value, type, zone);
    return Objects.equals(format.delimiter(), ';') && THOUSANDS.matcher(text).matches()
        ? text + "0"
        : text;
  }

  private String guarded(String text) {
    return format.spreadsheetSafe() && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}

package dev.anabranch.storage.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.anabranch.storage.error.SqlState;
import java.io.CharArrayReader;
import java.util.Arrays;
import java.util.Iterator;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A cursor over the records of a chunk, with no object for a field. A blank line is one too. */
public final class CsvRecords {
  private static final int MOST_FIELDS = 16_384;

  private final String location;
  private final Chunk chunk;
  private final CsvDialect dialect;
  private final @Nullable Escapes escapes;
  private final Iterator<CsvRecords> parser;
  private char[] chars = new char[256];
  private int[] starts = new int[32];
  private boolean[] quoted = new boolean[32];
  private int width;
  private long line;
  private long lastLine;
  private boolean nulls;

  public CsvRecords(Chunk chunk, CsvDialect dialect, String location) {
    this.chunk = chunk;
    this.dialect = dialect;
    this.location = location;
    this.escapes = dialect.escapes() ? new Escapes(dialect) : null;
    char[] text = escapes == null ? chunk.chars() : escapes.hide(chunk);
    this.parser =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(dialect.quote())
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(dialect.spaced() && dialect.quotes())
            .allowUnclosedQuote(false)
            .maxBufferSize(2 * Chunker.LONGEST_RECORD)
            .build(new Collector(), new CharArrayReader(text, 0, chunk.length()))
            .iterator();
  }

  public boolean next() {
    try {
      boolean more = parser.hasNext();
      if (more) {
        parser.next();
      }
      return more;
    } catch (CsvParseException e) {
      throw SqlState.BAD_VALUE.error(
          e,
          "%s, line %d: %s.",
          location,
          line,
          width >= MOST_FIELDS
              ? "the row has too many fields. See to FIELD_DELIMITER"
              : "a quoted field is not closed, or text follows its closing quote. Give QUOTE = '' if quotes are plain text, ESCAPE = '\\' if a backslash escapes them, or another FIELD_DELIMITER");
    }
  }

  /** Whether all its fields are blank, as in a spreadsheet's padding. Quoted space is a value. */
  public boolean isEmpty() {
    for (int field = 0; field < width; field++) {
      if (quoted[field] && (width == 1 || end(field) > start(field))) {
        return false;
      }
      for (int at = start(field); at < end(field); at++) {
        if (chars[at] > ' ') {
          return false;
        }
      }
    }
    return !nulls;
  }

  /** Whether the field has nothing in it, not even quotes. */
  public boolean isNull(int field) {
    return start(field) == end(field) && (!quoted[field] || (width == 1 && endsExport()));
  }

  /** See {@link CsvExport}: a last row of one null is a pair of quotes with no line end. */
  private boolean endsExport() {
    int end = chunk.length();
    char[] text = chunk.chars();
    if (text[end - 1] != '"' || (end > 3 && text[end - 4] == '\r')) {
      return false;
    }
    if (lastLine == 0) {
      lastLine = chunk.firstLine() + new String(text, 0, end).lines().count() - 1;
    }
    return line == lastLine;
  }

  /** The record, much as the file has it. */
  public String text() {
    StringJoiner fields = new StringJoiner(String.valueOf(dialect.delimiter()));
    String quote = String.valueOf(dialect.quote());
    for (int field = 0; field < width; field++) {
      fields.add(
          quoted[field] ? quote + text(field).replace(quote, quote + quote) + quote : text(field));
    }
    return fields.toString();
  }

  /** The line of the file on which the record starts. */
  public long line() {
    return line;
  }

  public int width() {
    return width;
  }

  /** The fields, end to end. */
  public char[] chars() {
    return chars;
  }

  public int start(int field) {
    return starts[field];
  }

  public int end(int field) {
    return starts[field + 1];
  }

  public boolean isQuoted(int field) {
    return quoted[field];
  }

  public String text(int field) {
    return new String(chars, start(field), end(field) - start(field));
  }

  private final class Collector extends CsvCallbackHandler<CsvRecords> {
    @Override
    protected void beginRecord(long lineInChunk) {
      line = chunk.firstLine() + lineInChunk - 1 + (escapes == null ? 0 : escapes.hiddenLineEnds());
      width = 0;
      nulls = false;
    }

    @Override
    protected void addField(char[] source, int offset, int length, boolean inQuotes) {
      int start = starts[width];
      if (width + 1 == starts.length) {
        if (width >= MOST_FIELDS) {
          throw new CsvParseException("Too many fields");
        }
        starts = Arrays.copyOf(starts, 2 * starts.length);
        quoted = Arrays.copyOf(quoted, starts.length);
      }
      if (start + length > chars.length) {
        chars = Arrays.copyOf(chars, 2 * (start + length));
      }
      int space =
          dialect.spaced() && !inQuotes && width > 0 && length > 0 && source[offset] == ' ' ? 1 : 0;
      System.arraycopy(source, offset + space, chars, start, length - space);
      int end = start + length - space;
      if (escapes != null && !inQuotes && escapes.isNull(chars, start, end)) {
        nulls = true;
        end = start;
      } else if (escapes != null) {
        end = escapes.resolve(chars, start, end);
      }
      quoted[width] = inQuotes;
      starts[++width] = end;
    }

    @Override
    protected void setComment(char[] source, int offset, int length) {
      throw new IllegalStateException("Comments are switched off");
    }

    @Override
    protected void setEmpty() {
      addField(chars, 0, 0, false);
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return width;
    }

    @Override
    protected CsvRecords buildRecord() {
      return CsvRecords.this;
    }
  }
}

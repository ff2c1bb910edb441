package dev.anabranch.storage.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.anabranch.storage.error.SqlState;
import java.util.Arrays;
import java.util.Iterator;

/** A cursor over the records of a chunk, with no object for a field. It passes over empty rows. */
public final class CsvRecords {
  private static final int MOST_FIELDS = 16_384;

  private final String location;
  private final long firstLine;
  private final boolean spaced;
  private final Iterator<CsvRecords> parser;
  private char[] chars = new char[256];
  private int[] starts = new int[32];
  private boolean[] quoted = new boolean[32];
  private int width;
  private long line;

  public CsvRecords(Chunk chunk, char delimiter, boolean spaced, String location) {
    this.spaced = spaced;
    this.location = location;
    this.firstLine = chunk.firstLine();
    this.parser =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(spaced)
            .allowUnclosedQuote(false)
            .maxBufferSize(2 * Chunker.LONGEST_RECORD)
            .build(new Collector(), chunk.reader())
            .iterator();
  }

  public boolean next() {
    try {
      while (parser.hasNext()) {
        parser.next();
        if (!isEmptyRow()) {
          return true;
        }
      }
      return false;
    } catch (CsvParseException e) {
      throw SqlState.BAD_VALUE.error(
          e,
          "%s, line %d: %s. Within a quoted field a quote is written twice. Is FIELD_DELIMITER right?",
          location,
          line,
          width >= MOST_FIELDS
              ? "the row has too many fields"
              : "a quoted field is not closed, or text follows its closing quote");
    }
  }

  private boolean isEmptyRow() {
    for (int at = 0; at < starts[width]; at++) {
      if (chars[at] > ' ') {
        return false;
      }
    }
    return width > 1 || !quoted[0];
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
      line = firstLine + lineInChunk - 1;
      width = 0;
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
      int padding = spaced && !inQuotes && width > 0 && length > 0 && source[offset] == ' ' ? 1 : 0;
      System.arraycopy(source, offset + padding, chars, start, length - padding);
      quoted[width] = inQuotes;
      starts[++width] = start + length - padding;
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

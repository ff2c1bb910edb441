package dev.anabranch.ingest.file;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.ingest.row.BadRow;
import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.ingest.row.FastTextParser;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.Lossless;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import java.util.Arrays;
import java.util.List;

/** Converts the CSV records of one chunk to rows. */
final class CsvRows implements TextInput.Records {
  private final CsvRecords records;
  private final CsvColumns file;
  private final SourceColumns source;
  private final EmptyRows emptyRows;
  private final List<TextValues> texts;
  private final LoadColumn[] columns;
  private final FastTextParser fastPath;
  private final char[][] nullTexts;
  private boolean beforeHeader;

  CsvRows(Chunk chunk, CsvColumns file) {
    CsvLayout layout = file.layout();
    this.records = new CsvRecords(chunk, layout.dialect(), file.location());
    this.file = file;
    this.source = file.source();
    this.columns = source.columns().toArray(LoadColumn[]::new);
    this.emptyRows = new EmptyRows(file, chunk.padding());
    this.texts = source.texts(layout.dialect().delimiter() == ';');
    this.fastPath = texts.get(0).shortcut();
    this.nullTexts =
        source.format().nullTexts().stream().map(String::toCharArray).toArray(char[][]::new);
    this.beforeHeader = source.format().header() && chunk.firstLine() == layout.firstLine();
  }

  @Override
  public boolean next() {
    while (records.next()) {
      if (beforeHeader) {
        beforeHeader = false;
      } else if (emptyRows.isRow(records)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long line() {
    return records.line();
  }

  @Override
  public String text() {
    return records.text();
  }

  @Override
  public void fill(RowBatch batch) {
    if (!file.fits(records)) {
      throw new BadRow(
          SqlState.BAD_VALUE,
          null,
          "The row that starts with '%s' has %d fields for %d columns. Name each column, quote a value that holds the delimiter, or give FIELD_DELIMITER, ESCAPE or SKIP_HEADER."
              .formatted(Failures.shorten(records.text(0)), records.width(), file.named()));
    }
    int[] fields = file.fields();
    for (int position = 0; position < fields.length; position++) {
      int field = fields[position];
      if (field == ColumnMatcher.NONE) {
        source.fillAbsent(position, batch);
        continue;
      }
      LoadColumn column = columns[position];
      int start = records.start(field);
      int end = records.end(field);
      if (!column.isRead() || (start == end && records.isNull(field)) || isNullText(start, end)) {
        batch.set(position, null);
      } else if (start == end
          || (column.inferred() && mayBeCode(column, field))
          || !fastPath.set(batch.vector(position), batch.size(), records.chars(), start, end)) {
        parse(field, position, batch);
      }
    }
  }

  private boolean mayBeCode(LoadColumn column, int field) {
    return column.type().kind().isNumeric()
        && FastTextParser.hasLeadingZero(records.chars(), records.start(field), records.end(field));
  }

  private boolean isNullText(int start, int end) {
    for (char[] text : nullTexts) {
      if (Arrays.equals(text, 0, text.length, records.chars(), start, end)) {
        return true;
      }
    }
    return false;
  }

  private void parse(int field, int position, RowBatch batch) {
    LoadColumn column = columns[position];
    String text = records.text(field);
    try {
      batch.set(
          position,
          column.inferred()
              ? Lossless.parse(text, column.type(), texts.get(position))
              : texts.get(position).parse(text, column.type()));
    } catch (AnabranchException e) {
      throw column.refuse(e);
    }
  }
}

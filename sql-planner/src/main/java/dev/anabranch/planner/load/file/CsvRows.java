package dev.anabranch.planner.load.file;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.planner.load.row.BadRow;
import dev.anabranch.planner.load.row.ColumnMatcher;
import dev.anabranch.planner.load.row.LoadColumn;
import dev.anabranch.planner.load.row.PlainText;
import dev.anabranch.planner.load.row.RowBatch;
import dev.anabranch.planner.load.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes rows of the CSV records of one chunk. */
final class CsvRows implements TextInput.Records {
  private final CsvRecords records;
  private final Shape shape;
  private final Reading reading;
  private final TextValues texts;
  private final PlainText shortcut;
  private final char[][] nullTexts;

  /**
   * What all rows of a file share.
   *
   * @param sources the field of each column
   * @param named how many fields have a name, or a column
   * @param width how many there may be, if the others are empty
   */
  private record Shape(char delimiter, boolean spaced, int[] sources, int named, int width) {}

  private CsvRows(Chunk chunk, Shape shape, Reading reading, String location) {
    this.records = new CsvRecords(chunk, shape.delimiter(), shape.spaced(), location);
    this.shape = shape;
    this.reading = reading;
    this.texts = reading.texts(shape.delimiter() == ';');
    this.shortcut = texts.shortcut();
    this.nullTexts =
        reading.format().nullTexts().stream().map(String::toCharArray).toArray(char[][]::new);
  }

  /** Reads the file's header. A file with no row needs no parser. */
  static Optional<Function<Chunk, TextInput.Records>> parser(
      Chunker chunker, Reading reading, String location) {
    ColumnMatcher matcher = new ColumnMatcher(reading.names());
    return CsvLayout.find(
            chunker, reading.format(), name -> matcher.find(name) != ColumnMatcher.NONE, location)
        .map(
            layout -> {
              Shape shape = shapeOf(layout, reading, location);
              return chunk -> {
                CsvRows rows = new CsvRows(chunk, shape, reading, location);
                if (reading.format().header() && chunk.firstLine() == layout.firstLine()) {
                  rows.next();
                }
                return rows;
              };
            });
  }

  private static Shape shapeOf(CsvLayout layout, Reading reading, String location) {
    int count = reading.columns().size();
    if (!reading.format().header()) {
      boolean trailing =
          layout.width() == count + 1 && layout.names().get(layout.names().size() - 1).isEmpty();
      return new Shape(
          layout.delimiter(),
          false,
          IntStream.range(0, count).toArray(),
          count,
          trailing ? count + 1 : count);
    }
    List<String> names = withoutPadding(layout.names());
    int[] sources =
        reading.locate(
            named(names),
            location,
            " If that is a row, give HEADER = FALSE; otherwise see to FIELD_DELIMITER, SKIP_HEADER or ENCODING.");
    if (layout.titled()) {
      reading.onTitle().accept(location);
    }
    return new Shape(layout.delimiter(), layout.spaced(), sources, names.size(), layout.width());
  }

  static List<String> withoutPadding(List<String> header) {
    int end = header.size();
    while (end > 1 && header.get(end - 1).isEmpty()) {
      end--;
    }
    return header.subList(0, end);
  }

  /** A field with no name is called after its position. */
  static List<String> named(List<String> header) {
    return IntStream.range(0, header.size())
        .mapToObj(i -> header.get(i).isEmpty() ? "column" + (i + 1) : header.get(i))
        .toList();
  }

  @Override
  public boolean next() {
    return records.next();
  }

  @Override
  public long line() {
    return records.line();
  }

  @Override
  public void fill(RowBatch batch) {
    int width = records.width();
    if (width != shape.named()
        && (width < shape.named()
            || width > shape.width()
            || records.end(width - 1) > records.start(shape.named()))) {
      throw new BadRow(
          SqlState.BAD_VALUE,
          null,
          "The row that starts with '%s' has %d fields, not %d. Quote a value that holds the delimiter, or give FIELD_DELIMITER."
              .formatted(Failures.shorten(records.text(0)), width, shape.named()));
    }
    int[] sources = shape.sources();
    for (int column = 0; column < sources.length; column++) {
      int field = sources[column];
      if (field == ColumnMatcher.NONE) {
        batch.leaveOut(column);
        continue;
      }
      int start = records.start(field);
      int end = records.end(field);
      if ((start == end && !records.isQuoted(field)) || isNullText(start, end)) {
        batch.set(column, null);
      } else if (start == end
          || !shortcut.set(batch.vector(column), batch.size(), records.chars(), start, end)) {
        parse(records.text(field), column, batch);
      }
    }
  }

  private boolean isNullText(int start, int end) {
    for (char[] text : nullTexts) {
      if (Arrays.equals(text, 0, text.length, records.chars(), start, end)) {
        return true;
      }
    }
    return false;
  }

  private void parse(String text, int position, RowBatch batch) {
    LoadColumn column = reading.columns().get(position);
    try {
      batch.set(position, texts.parse(text, column.type()));
    } catch (AnabranchException e) {
      throw column.refuse(e);
    }
  }
}

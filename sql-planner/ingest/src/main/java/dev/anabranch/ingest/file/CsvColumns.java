package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import java.util.List;
import java.util.Optional;

/**
 * Maps the fields of a CSV file to the target's columns.
 *
 * @param fields for each column the index of its field, or {@link ColumnMatcher#NONE}
 * @param named the number of fields that a record must have
 * @param width the most fields that it may have, if the extra ones are empty
 */
record CsvColumns(
    String location, CsvLayout layout, SourceColumns source, int[] fields, int named, int width) {

  /** Detects the file's layout and reads its header. Empty if the file has no record. */
  static Optional<CsvColumns> find(
      Chunker chunker, ReadSpec reading, SourceColumns source, String location) {
    CsvLayout.Expected expected =
        new CsvLayout.Expected(
            name -> source.matcher().find(name) != ColumnMatcher.NONE,
            reading.format().header()
                ? reading.names().size()
                : source.columns().size() - source.constants().size());
    return CsvLayout.find(chunker, reading.format(), expected, location)
        .map(
            layout ->
                reading.format().header()
                    ? byName(layout, reading, source, location)
                    : inOrder(layout, reading, source, location));
  }

  private static CsvColumns byName(
      CsvLayout layout, ReadSpec reading, SourceColumns source, String location) {
    List<String> names = layout.columnNames();
    int[] fields =
        reading.locate(
            names,
            source,
            location,
            " If that is a row, give HEADER = FALSE; otherwise see to FIELD_DELIMITER, SKIP_HEADER or ENCODING.");
    if (layout.warning() != null) {
      reading.notes().warn("files may have a title", location, layout.warning());
    }
    return new CsvColumns(location, layout, source, fields, names.size(), layout.width());
  }

  /**
   * Maps fields by position. If the file has too few for all columns, those that its folder names
   * supply are skipped.
   */
  private static CsvColumns inOrder(
      CsvLayout layout, ReadSpec reading, SourceColumns source, String location) {
    int all = reading.names().size();
    int others = source.columns().size() - source.constants().size();
    boolean endsWithDelimiter =
        layout.width() == others + 1 && layout.names().get(others).isEmpty();
    boolean hasAll =
        layout.width() >= all && !endsWithDelimiter && !source.columns().get(0).inferred();
    int[] fields = new int[source.columns().size()];
    int count = 0;
    for (int column = 0; column < fields.length; column++) {
      boolean inFile = column < all && (hasAll || !source.constants().containsKey(column));
      fields[column] = inFile ? count++ : ColumnMatcher.NONE;
      reading.notes().filled(source.columns().get(column));
    }
    boolean trailing = layout.width() == count + 1 && layout.names().get(count).isEmpty();
    return new CsvColumns(location, layout, source, fields, count, trailing ? count + 1 : count);
  }

  boolean fits(CsvRecords record) {
    int count = record.width();
    return count == named
        || (count > named && count <= width && record.end(count - 1) == record.start(named));
  }
}

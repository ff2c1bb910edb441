package dev.anabranch.ingest.file;

import com.google.common.base.Suppliers;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.ingest.row.DateOrder;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadWarnings;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The specification of one read of files: the columns to produce, and the files' format.
 *
 * @param isQuery whether a table function reads them, so that no load is recorded
 * @param withFileName whether the last column is {@code _file}, which holds the file's location
 */
public record ReadSpec(
    List<LoadColumn> columns,
    boolean isQuery,
    boolean withFileName,
    Match match,
    FileFormat format,
    EvaluationContext evaluation,
    LoadWarnings notes) {
  /** Which of the columns a file with a header must have. */
  public enum Match {
    /** None is required, as when the columns were collected from several files. */
    NONE,
    ANY,
    ALL
  }

  /** The columns that a file can fill. */
  List<String> names() {
    return columns.stream()
        .limit(columns.size() - (withFileName ? 1L : 0))
        .map(LoadColumn::name)
        .toList();
  }

  /** A query's reading of the same columns, with other types. */
  public ReadSpec with(List<LoadColumn> retyped, LoadWarnings otherNotes) {
    return new ReadSpec(retyped, true, withFileName, match, format, evaluation, otherNotes);
  }

  SourceColumns of(ExternalFile file) {
    String location = file.location();
    ColumnMatcher matcher = new ColumnMatcher(names());
    Map<Integer, Supplier<Optional<Object>>> constants = new HashMap<>();
    FolderColumns folders = FolderColumns.of(location, format);
    for (String key : folders.keys()) {
      int position = matcher.find(key);
      if (position != ColumnMatcher.NONE) {
        LoadColumn column = columns.get(position);
        notes.filled(column);
        constants.put(
            position,
            Suppliers.memoize(
                () -> Optional.ofNullable(folders.value(key, column, evaluation.zone()))));
      } else if (!isQuery) {
        notes.extraColumn(key);
      }
    }
    if (withFileName) {
      Optional<Object> name =
          columns.get(columns.size() - 1).isRead() ? Optional.of(location) : Optional.empty();
      constants.put(columns.size() - 1, () -> name);
    }
    Supplier<List<DateOrder>> orders = Suppliers.memoize(() -> DateOrders.of(file, this));
    return new SourceColumns(
        columns,
        matcher,
        format,
        evaluation.zone(),
        notes,
        constants,
        column -> orders.get().get(column));
  }

  /** For each column, the index of its name in {@code inFile}, or {@link ColumnMatcher#NONE}. */
  int[] locate(List<String> inFile, SourceColumns source, String location, String advice) {
    int[] sources = new int[columns.size()];
    Arrays.fill(sources, ColumnMatcher.NONE);
    List<String> extra = new ArrayList<>();
    for (int field = 0; field < inFile.size(); field++) {
      int column = source.matcher().find(inFile.get(field));
      if (column == ColumnMatcher.NONE) {
        extra.add(inFile.get(field));
      } else if (sources[column] != ColumnMatcher.NONE) {
        throw SqlState.BAD_VALUE.error(
            "%s has the column %s twice. Rename one.", location, columns.get(column).name());
      } else {
        sources[column] = field;
        notes.filled(columns.get(column));
      }
    }
    List<String> absent =
        IntStream.range(0, sources.length)
            .filter(i -> sources[i] == ColumnMatcher.NONE && !source.constants().containsKey(i))
            .mapToObj(i -> columns.get(i).name())
            .toList();
    if ((match != Match.NONE && extra.size() == inFile.size())
        || (match == Match.ALL && !absent.isEmpty())) {
      throw SqlState.BAD_VALUE.error(
          "%s has none of the columns %s: it has %s.%s",
          location, absent, Failures.shorten(inFile.toString()), advice);
    }
    extra.forEach(notes::extraColumn);
    return sources;
  }
}

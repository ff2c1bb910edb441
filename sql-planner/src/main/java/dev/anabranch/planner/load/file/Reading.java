package dev.anabranch.planner.load.file;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.planner.load.row.ColumnMatcher;
import dev.anabranch.planner.load.row.LoadColumn;
import dev.anabranch.planner.load.row.TextValues;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.FileFormat;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * What files are read for, and how.
 *
 * @param onUnknownColumn told, from any thread, the name of each column that is left out
 * @param onTitle told, from any thread, each file whose header is not its first line
 */
public record Reading(
    List<LoadColumn> columns,
    Match match,
    FileFormat format,
    EvaluationContext evaluation,
    Consumer<String> onUnknownColumn,
    Consumer<String> onTitle) {
  /** Which of the columns a file with a header must have. */
  public enum Match {
    ANY,
    ALL
  }

  List<String> names() {
    return columns.stream().map(LoadColumn::name).toList();
  }

  TextValues texts(boolean commasLikely) {
    return new TextValues(format, evaluation.zone(), commasLikely);
  }

  /** For each column, where it is among a file's names, or {@link ColumnMatcher#NONE}. */
  int[] locate(List<String> inFile, String location, String advice) {
    ColumnMatcher matcher = new ColumnMatcher(names());
    int[] sources = new int[columns.size()];
    Arrays.fill(sources, ColumnMatcher.NONE);
    for (int field = 0; field < inFile.size(); field++) {
      int column = matcher.find(inFile.get(field));
      if (column == ColumnMatcher.NONE) {
        onUnknownColumn.accept(inFile.get(field));
      } else if (sources[column] != ColumnMatcher.NONE) {
        throw SqlState.BAD_VALUE.error(
            "%s has the column %s twice. Rename one.", location, names().get(column));
      } else {
        sources[column] = field;
      }
    }
    List<String> absent =
        IntStream.range(0, sources.length)
            .filter(i -> sources[i] == ColumnMatcher.NONE)
            .mapToObj(i -> columns.get(i).name())
            .toList();
    if (absent.size() == sources.length || (match == Match.ALL && !absent.isEmpty())) {
      throw SqlState.BAD_VALUE.error(
          "%s has none of the columns %s: it has %s.%s",
          location, absent, Failures.shorten(inFile.toString()), advice);
    }
    return sources;
  }
}

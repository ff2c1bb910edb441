package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.text.FileFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * How one file or topic fills the target's columns. Threads share it.
 *
 * @param matcher finds a column by a name in the source
 * @param constants by column, the value for records that omit it, such as a folder's value
 * @param dateOrders by column, the order of day and month in this source
 */
public record SourceColumns(
    List<LoadColumn> columns,
    ColumnMatcher matcher,
    FileFormat format,
    ZoneId zone,
    LoadWarnings notes,
    Map<Integer, Supplier<Optional<Object>>> constants,
    IntFunction<DateOrder> dateOrders) {

  /** For a topic. It has no constants, and no end up to which its date order could be inferred. */
  public static SourceColumns ofStream(
      List<LoadColumn> columns, FileFormat format, ZoneId zone, LoadWarnings notes) {
    ColumnMatcher matcher = new ColumnMatcher(columns.stream().map(LoadColumn::name).toList());
    return new SourceColumns(
        columns, matcher, format, zone, notes, Map.of(), column -> DateOrder.AMBIGUOUS);
  }

  /** A parser for each column, for use by one thread. */
  public List<TextValues> texts(boolean commasLikely) {
    TextValues shared = new TextValues(format, zone, commasLikely);
    return IntStream.range(0, columns.size())
        .mapToObj(column -> shared.forColumn(contextOf(column)))
        .toList();
  }

  private ColumnContext contextOf(int position) {
    LoadColumn column = columns.get(position);
    return new ColumnContext() {
      private boolean warned = column.inferred();

      @Override
      public DateOrder dateOrder(String date) {
        return dateOrders.apply(position);
      }

      @Override
      public void extraField(String path) {
        notes.extraField(column.name() + path);
      }

      @Override
      public void rounded(Object value) {
        if (!warned) {
          warned = true;
          notes.warn(
              "columns had values rounded",
              column.name(),
              "Values such as %s were rounded to fit the column %s, whose type is %s."
                  .formatted(Failures.shorten(value.toString()), column.name(), column.type()));
        }
      }
    };
  }

  /** Sets a column that the record does not mention. */
  public void fillAbsent(int column, RowBatch batch) {
    Supplier<Optional<Object>> constant = constants.isEmpty() ? null : constants.get(column);
    if (constant == null) {
      batch.leaveOut(column);
    } else {
      batch.set(column, constant.get().orElse(null));
    }
  }
}

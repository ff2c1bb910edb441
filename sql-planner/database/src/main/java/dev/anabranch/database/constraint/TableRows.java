package dev.anabranch.database.constraint;

import static java.util.stream.Collectors.joining;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.types.Types.NestedField;

/** Helpers that scan a table's columns, and describe its rows in error messages. */
public final class TableRows {
  private static final int LONGEST_SHOWN_VALUE = 100;
  private static final int BATCH_ROWS = 2048;

  private TableRows() {}

  /** The table in its present state, with this statement's writes. */
  public static TableSource source(VersionedTable table, QueryContext context) {
    return new TableSource(
        table.name(),
        table,
        table.contents(),
        table.schema(),
        table.columns(),
        context.scanCache());
  }

  public static Plan.Scan scan(VersionedTable table, QueryContext context) {
    return scan(table, source(table, context));
  }

  /** Reads a source whose first fields are the table's columns. */
  public static Plan.Scan scan(VersionedTable table, RowSource source) {
    List<Column> columns = newColumns(table);
    List<Integer> positions = new ArrayList<>(columns.size());
    while (positions.size() < columns.size()) {
      positions.add(positions.size());
    }
    return new Plan.Scan(source, positions, columns);
  }

  public static List<Column> newColumns(VersionedTable table) {
    List<Column> columns = new ArrayList<>();
    for (Field field : table.columns()) {
      columns.add(new Column(field.name(), field.type()));
    }
    return columns;
  }

  /** The position of the column with each field id. */
  public static List<Integer> positions(VersionedTable table, List<Integer> fieldIds) {
    return positions(table.schema().columns(), fieldIds);
  }

  /** The same among any columns; -1 for one that they lack. */
  public static List<Integer> positions(List<NestedField> columns, List<Integer> fieldIds) {
    List<Integer> positions = new ArrayList<>(fieldIds.size());
    for (int fieldId : fieldIds) {
      int position = columns.size() - 1;
      while (position >= 0 && columns.get(position).fieldId() != fieldId) {
        position--;
      }
      positions.add(position);
    }
    return positions;
  }

  /**
   * Reads some fields of a source, on this thread and with no operators.
   *
   * @param reader gets flat batches, which it must not keep
   */
  public static void forEach(
      RowSource source,
      List<Integer> fields,
      Pruning pruning,
      MemoryBudget memory,
      Consumer<Batch> reader) {
    Cancellation cancellation = Cancellation.current();
    ScanRequest request =
        new ScanRequest(fields, pruning, BATCH_ROWS, memory, cancellation, new ScanCounters());
    try (Scan scan = source.scan(request);
        Scan.Reader rows = scan.newReader()) {
      Vector[] columns = new Vector[fields.size()];
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        rows.open(morsel);
        for (int count = rows.advance(); count > 0; count = rows.advance()) {
          cancellation.check();
          for (int column = 0; column < columns.length; column++) {
            columns[column] = rows.read(column, Vectors.allRows(count), count).flat();
          }
          reader.accept(new Batch(columns, count));
        }
      }
    }
  }

  /** A row as {@code (a, b)=(1, x)}. */
  public static String describe(
      List<Column> columns, Vector[] values, int row, EvaluationContext context) {
    return columns.stream().map(Column::name).collect(joining(", ", "(", ")="))
        + IntStream.range(0, columns.size())
            .mapToObj(
                i -> values[i].isNull(row) ? "NULL" : ValueText.of(values[i], row, context.zone()))
            .map(text -> StringUtils.abbreviate(text, LONGEST_SHOWN_VALUE))
            .collect(joining(", ", "(", ")"));
  }
}

package dev.anabranch.database.constraint;

import static java.util.stream.Collectors.joining;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.types.Types.NestedField;

/** Helpers that scan a table's columns, and describe its rows in error messages. */
public final class TableRows {
  private static final int LONGEST_SHOWN_VALUE = 100;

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
    List<Integer> all = table.schema().columns().stream().map(NestedField::fieldId).toList();
    return fieldIds.stream().map(all::indexOf).toList();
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

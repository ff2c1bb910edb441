package dev.anabranch.database.constraint;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Computes a table's stored generated columns. It holds no state of the table, and is thread-safe.
 */
public final class GeneratedColumns {
  /** {@code value} reads {@code input}, which stand for the table's columns at {@code read}. */
  private record Computed(
      int position,
      List<Integer> read,
      List<Column> input,
      Expr value,
      SharedEvaluator evaluator) {}

  private final List<Computed> columns = new ArrayList<>();

  GeneratedColumns(VersionedTable table, EvaluationContext context) {
    List<NestedField> fields = table.schema().columns();
    for (int position = 0;
        position < fields.size() && !table.definition().generated().isEmpty();
        position++) {
      TableDefinition.Generated stored =
          table.definition().generated().get(fields.get(position).fieldId());
      if (stored != null) {
        List<Integer> read = TableRows.positions(table, stored.fieldIds());
        List<Column> input = new ArrayList<>();
        for (int at : read) {
          input.add(
              new Column(stored.columnNames().get(input.size()), table.columns().get(at).type()));
        }
        Expr value =
            bind(Parser.expression(stored.sql()), input, table.columns().get(position), context);
        columns.add(new Computed(position, read, input, value, new SharedEvaluator(value, input)));
      }
    }
  }

  public static Expr bind(
      ParsedExpression written, List<Column> input, Field column, EvaluationContext context) {
    Target target = new Target(column.name(), column.type(), () -> Exprs.nullOf(column.type()));
    return new Binder(new EmptyNamespace(context), List.of()).bindValue(written, input, target);
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  public List<Integer> positions() {
    return columns.stream().map(Computed::position).toList();
  }

  /** Whole rows, with these columns computed from the others. */
  public Batch compute(Batch rows, EvaluationContext context) {
    if (columns.isEmpty()) {
      return rows;
    }
    Vector[] complete = rows.columns().clone();
    for (Computed column : columns) {
      Vector[] input = column.read().stream().map(rows::column).toArray(Vector[]::new);
      complete[column.position()] = new Vector(column.value().type());
      column
          .evaluator()
          .appendTo(complete[column.position()], new Batch(input, rows.size()), context);
    }
    return new Batch(complete, rows.size());
  }

  /** The same for a row of expressions. */
  public List<Expr> compute(List<? extends Expr> row) {
    List<Expr> complete = new ArrayList<>(row);
    for (Computed column : columns) {
      Map<Column, Expr> input = new HashMap<>();
      column
          .read()
          .forEach(position -> input.put(column.input().get(input.size()), row.get(position)));
      complete.set(column.position(), Exprs.substitute(column.value(), input));
    }
    return complete;
  }
}

package dev.anabranch.database.constraint;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;

/** Checks the single-row constraints, {@code NOT NULL} and {@code CHECK}. Not thread-safe. */
final class RowCheck implements Consumer<Batch> {
  /**
   * @param broken true for a row that breaks the rule; it reads {@code input}
   * @param sources the table's column behind each of {@code input}
   * @param error takes a description of the row
   */
  record Rule(
      Expr broken,
      List<Column> input,
      List<Column> sources,
      Function<String, RuntimeException> error) {}

  private final VersionedTable table;
  private final List<Column> columns;
  private final List<Rule> rules;
  private final List<Selector> selectors;
  private final EvaluationContext context;
  private int[] broken = {};

  RowCheck(
      VersionedTable table, List<Column> columns, List<Rule> rules, EvaluationContext context) {
    this.table = table;
    this.columns = columns;
    this.rules = rules;
    this.context = context;
    this.selectors =
        rules.stream()
            .map(rule -> Selector.compile(rule.broken(), rule.input(), context, new Bindings()))
            .toList();
  }

  @Override
  public void accept(Batch batch) {
    List<NestedField> fields = table.schema().columns();
    for (int column = 0; column < fields.size(); column++) {
      if (fields.get(column).isRequired() && hasNull(batch.column(column), batch.size())) {
        throw SqlState.NULL_VIOLATION.error(
            "The column '%s' of %s is NOT NULL, and a row has no value for it.",
            fields.get(column).name(), table.name());
      }
    }
    broken = Batches.room(broken, batch.size());
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      Vector[] read = Batches.pick(batch.columns(), Batches.positions(rule.sources(), columns));
      if (selectors.get(i).select(new Batch(read, batch.size()), broken) > 0) {
        throw rule.error().apply(TableRows.describe(rule.sources(), read, broken[0], context));
      }
    }
  }

  private static boolean hasNull(Vector vector, int count) {
    Vector values = vector.encoding() == Vector.Encoding.FLAT ? vector : vector.values();
    if (values.nulls() != null) {
      for (int row = 0; row < count; row++) {
        if (vector.isNull(row)) {
          return true;
        }
      }
    }
    return false;
  }
}

package dev.anabranch.database.constraint;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.iceberg.types.Types.NestedField;

/** Checks the single-row constraints, {@code NOT NULL} and {@code CHECK}. Thread-safe. */
record RowCheck(VersionedTable table, List<Rule> rules, EvaluationContext context)
    implements Consumer<Batch> {
  /**
   * @param broken true for a row that breaks the rule
   * @param read the positions of the table's columns that are its input
   * @param error takes the table's name and a description of the row
   */
  record Rule(
      SharedEvaluator broken,
      List<Integer> read,
      BiFunction<String, String, RuntimeException> error) {}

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
    for (Rule rule : rules) {
      check(rule, batch);
    }
  }

  private void check(Rule rule, Batch batch) {
    Vector[] read = new Vector[rule.read().size()];
    for (int i = 0; i < read.length; i++) {
      read[i] = batch.column(rule.read().get(i));
    }
    Vector broken = new Vector(DataType.BOOLEAN);
    rule.broken().appendTo(broken, new Batch(read, batch.size()), context);
    long[] flags = broken.longs();
    for (int row = 0; row < batch.size(); row++) {
      if (flags[row] != 0 && !broken.isNull(row)) {
        List<Column> columns = rule.read().stream().map(TableRows.newColumns(table)::get).toList();
        throw rule.error().apply(table.name(), TableRows.describe(columns, read, row, context));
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

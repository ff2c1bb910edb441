package dev.anabranch.database.modify;

import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A compiled {@code RETURNING} list that has no subquery. Thread-safe. */
public final class ReturningList {
  private final List<ResultColumn> columns;
  private final List<RowExpression> values;

  private ReturningList(List<ResultColumn> columns, List<RowExpression> values) {
    this.columns = columns;
    this.values = values;
  }

  /** {@code list} selects from the table's columns. Empty if it needs operators. */
  public static Optional<ReturningList> of(BoundQuery list) {
    if (!(list.plan() instanceof Plan.Project select && select.input() instanceof Plan.Scan scan)) {
      return Optional.empty();
    }
    Function<Column, RowExpression> row =
        column ->
            new RowExpression.InputColumn(
                scan.fields().get(scan.columns().indexOf(column)), column.type());
    return Optional.of(
        new ReturningList(
            list.columns(),
            select.assignments().stream()
                .map(item -> RowExpression.compile(item.value(), row))
                .toList()));
  }

  public List<ResultColumn> columnsIn(String catalog) {
    return columns.stream().map(column -> column.inCatalog(catalog)).toList();
  }

  /** Its values for some flat rows, whose vectors the result may share. */
  public Batch evaluate(Batch rows, EvaluationContext context) {
    RowExpression.Input input =
        new RowExpression.Input(
            rows.columns(), Collections.nCopies(rows.size(), context.parameters()), context);
    Vector[] results = new Vector[values.size()];
    for (int i = 0; i < results.length; i++) {
      results[i] = values.get(i).evaluate(input);
    }
    return new Batch(results, rows.size());
  }
}

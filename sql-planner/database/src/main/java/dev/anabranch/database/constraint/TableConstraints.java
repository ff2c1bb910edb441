package dev.anabranch.database.constraint;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks rows against a table's {@code NOT NULL}, {@code CHECK} and keys. A violation is an error
 * of class 23. Wherever rows are passed, they have the table's columns, in order.
 */
public final class TableConstraints {
  private final VersionedTable table;
  private final QueryContext context;
  private final List<Column> columns;
  private final List<RowCheck.Rule> rules = new ArrayList<>();

  public TableConstraints(VersionedTable table, QueryContext context) {
    this.table = table;
    this.context = context;
    this.columns = TableRows.newColumns(table);
    table.definition().constraints(Constraint.Check.class).forEach(this::addRule);
  }

  private void addRule(Constraint.Check check) {
    List<Column> read =
        TableRows.positions(table, check.fieldIds()).stream().map(columns::get).toList();
    List<Column> asSpelled = new ArrayList<>();
    read.forEach(
        column ->
            asSpelled.add(new Column(check.columnNames().get(asSpelled.size()), column.type())));
    Expr holds = context.newBinder().bindCondition(Parser.expression(check.sql()), asSpelled);
    rules.add(
        new RowCheck.Rule(
            Exprs.test("not", holds),
            asSpelled,
            read,
            row ->
                SqlState.CHECK_VIOLATION.error(
                    "A row of %s with %s fails the check '%s': %s.",
                    table.name(), row, check.name(), check.sql())));
  }

  /**
   * Adds the rule of {@code REPLACE WHERE}: {@code predicate}, which reads {@code input}, must be
   * true for every new row.
   */
  public void requireRange(Expr predicate, List<Column> input, String text) {
    List<Column> used = List.copyOf(Exprs.columns(predicate));
    rules.add(
        new RowCheck.Rule(
            Exprs.test("is not true", predicate),
            used,
            used.stream().map(column -> columns.get(input.indexOf(column))).toList(),
            row ->
                SqlState.CHECK_VIOLATION.error(
                    "A new row of %s with %s is outside REPLACE WHERE %s. Filter the query, or"
                        + " widen the predicate.",
                    table.name(), row, text)));
  }

  /** Checks {@code NOT NULL} and {@code CHECK}, on one thread. */
  public Consumer<Batch> newRowCheck() {
    return new RowCheck(table, columns, rules, context.evaluation());
  }

  /** Checks every row, as after a new constraint. */
  public void checkTable() {
    checkRows(TableRows.scan(table, context));
    UniqueKey.allOf(table).forEach(key -> new KeyCheck(key, table, context).verifyTable());
  }

  /** Checks {@code NOT NULL} and {@code CHECK} in some rows. */
  public void checkRows(Plan rows) {
    if (rules.isEmpty() && table.schema().columns().stream().allMatch(c -> c.isOptional())) {
      return;
    }
    RowSink sink = new ConsumingSink("constraints of " + table.name(), this::newRowCheck);
    Plan check = new Plan.Write(rows, sink, new Column("rows", DataType.BIGINT));
    try (BatchStream count = context.run(check)) {
      count.next();
    }
  }
}

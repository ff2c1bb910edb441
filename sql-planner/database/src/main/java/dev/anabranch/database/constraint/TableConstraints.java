package dev.anabranch.database.constraint;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.PartitionBounds;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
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
  private final List<RowCheck.Rule> rules;

  public TableConstraints(VersionedTable table, QueryContext context) {
    this(table, TableRules.of(table, context), context);
  }

  public TableConstraints(VersionedTable table, TableRules bound, QueryContext context) {
    this.table = table;
    this.context = context;
    this.rules = new ArrayList<>(bound.checks(table, context));
  }

  /**
   * Adds the rule of {@code REPLACE WHERE}: {@code predicate}, which reads {@code input}, must be
   * true for every new row.
   */
  public void requireRange(Expr predicate, List<Column> input, String text) {
    require(
        predicate, input, "REPLACE WHERE " + text + ". Filter the query, or widen the predicate.");
  }

  public void requireWithin(PartitionBounds bounds) {
    List<Column> input = TableRows.newColumns(table);
    require(
        context.newBinder().bindCondition(Parser.expression(bounds.sql()), input),
        input,
        "the bounds of its partition " + bounds.partition() + ": " + bounds.sql() + ".");
  }

  private void require(Expr predicate, List<Column> input, String range) {
    List<Column> used = List.copyOf(Exprs.columns(predicate));
    rules.add(
        new RowCheck.Rule(
            new SharedEvaluator(Exprs.test("is not true", predicate), used),
            used.stream().map(input::indexOf).toList(),
            (name, row) ->
                SqlState.CHECK_VIOLATION.error(
                    "A new row of %s with %s is outside %s", name, row, range)));
  }

  /** Checks {@code NOT NULL} and {@code CHECK}, on any thread. */
  public Consumer<Batch> rowCheck() {
    return new RowCheck(table, rules, context.evaluation());
  }

  /** Checks every row, as after a new constraint. */
  public void checkTable() {
    checkRows(TableRows.scan(table, context));
    UniqueKey.allOf(table).forEach(key -> new KeyCheck(key, table, context).verifyTable());
    TableRules.of(table, context).computedKeys().forEach(key -> key.verify(table, null, context));
  }

  /** Checks {@code NOT NULL} and {@code CHECK} in some rows. */
  public void checkRows(Plan rows) {
    if (rules.isEmpty() && table.schema().columns().stream().allMatch(c -> c.isOptional())) {
      return;
    }
    RowSink sink = new ConsumingSink("constraints of " + table.name(), this::rowCheck);
    Plan check = new Plan.Write(rows, sink, new Column("rows", DataType.BIGINT));
    try (BatchStream count = context.run(check)) {
      count.next();
    }
  }
}

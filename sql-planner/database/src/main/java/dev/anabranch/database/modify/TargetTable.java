package dev.anabranch.database.modify;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.constraint.ColumnDefaults;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table that a statement changes, under the name that the statement gives it.
 *
 * @param returned is shown, from any thread, the rows that are written, or those of a {@code
 *     DELETE}
 */
public record TargetTable(
    VersionedTable table,
    @Nullable String alias,
    QueryContext context,
    TableRules rules,
    ColumnDefaults defaults,
    @Nullable Consumer<Batch> returned) {

  public static TargetTable of(VersionedTable table, @Nullable String alias, QueryContext context) {
    return of(table, alias, context, null);
  }

  public static TargetTable of(
      VersionedTable table,
      @Nullable String alias,
      QueryContext context,
      @Nullable Consumer<Batch> returned) {
    TableRules rules = TableRules.of(table, context);
    return new TargetTable(
        table, alias, context, rules, new ColumnDefaults(rules, context), returned);
  }

  public void returnRows(Batch rows) {
    if (returned != null) {
      returned.accept(rows);
    }
  }

  static Set<Integer> everyColumn(List<?> columns) {
    return IntStream.range(0, columns.size()).boxed().collect(toSet());
  }

  /**
   * Records a truncation or an overwrite that began at {@code before}. In a table with no key, even
   * one that changed no row makes a commit if there are other branches: they could write to its
   * range and then be merged.
   */
  void declareOverwrite(TableChange overwrite, TableContents before) {
    if (!table.contents().isSameAs(before)) {
      table.declare(overwrite);
    } else if (table.mergesAsBag() && context.hasSeveralBranches()) {
      // It removed no row, so record it as implied, which lets concurrent writers commit after it.
      table.declare(overwrite.asImplied());
      table.touch();
    }
  }

  public int width() {
    return table.schema().columns().size();
  }

  /** Its columns, then {@code _file} and {@code _pos}. */
  public PlanBuilder scan() {
    return context.binder().scan(context.relation(table), alias);
  }

  int position(String column) {
    return table.schema().columns().indexOf(table.column(column));
  }

  /** The positions of a list of columns; an empty list means them all. */
  public List<Integer> positions(List<String> columns) {
    if (columns.isEmpty()) {
      return rules.positions();
    }
    List<Integer> positions = new ArrayList<>();
    for (String column : columns) {
      int position = position(column);
      if (positions.contains(position)) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The column '%s' of %s is listed twice.", column, table.name());
      }
      positions.add(position);
    }
    return positions;
  }

  /** The positions that so many values go to. With no list, the last columns may be left out. */
  public List<Integer> positions(List<String> columns, int values) {
    return columns.isEmpty() && values < width()
        ? rules.positions().subList(0, values)
        : positions(columns);
  }

  /** Binds each value of a row of {@code VALUES} with {@code assign}, and completes the row. */
  public List<Expr> bindRow(
      List<Integer> positions,
      List<ParsedExpression> cells,
      BiFunction<ParsedExpression, Target, Expr> assign) {
    if (positions.size() != cells.size()) {
      throw SqlState.SYNTAX_ERROR.error(
          "The INSERT into %s has %d values for %d columns.",
          table.name(), cells.size(), positions.size());
    }
    List<Expr> values = new ArrayList<>();
    for (int position : positions) {
      ParsedExpression cell = cells.get(values.size());
      values.add(assign.apply(cell, defaults.target(position)));
    }
    return complete(positions, values);
  }

  /** A whole row from values for some columns, and the defaults of the others. */
  List<Expr> complete(List<Integer> positions, List<? extends Expr> values) {
    Expr[] row = new Expr[width()];
    for (int i = 0; i < positions.size(); i++) {
      row[positions.get(i)] = values.get(i);
    }
    return IntStream.range(0, row.length)
        .mapToObj(position -> row[position] == null ? defaults.valueOf(position) : row[position])
        .toList();
  }

  /** The row, less the values that {@code OVERRIDING USER VALUE} ignores. */
  List<Expr> overriding(Dml.Overriding clause, List<Expr> row) {
    List<Expr> kept = new ArrayList<>(row);
    if (clause == Dml.Overriding.USER_VALUE) {
      rules.identities().forEach(position -> kept.set(position, defaults.valueOf(position)));
    }
    return kept;
  }

  /** A plan of whole rows, with the table's column names. */
  Plan project(Plan input, List<Expr> row) {
    List<Column> columns = TableRows.newColumns(table);
    return new Plan.Project(
        input,
        IntStream.range(0, row.size())
            .mapToObj(i -> new Plan.Assignment(columns.get(i), row.get(i)))
            .toList());
  }
}

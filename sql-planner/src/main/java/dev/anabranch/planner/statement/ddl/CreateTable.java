package dev.anabranch.planner.statement.ddl;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.modify.Modification;
import dev.anabranch.planner.parse.Ddl;
import dev.anabranch.planner.resolve.Place;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.Result;
import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.planner.statement.Statement;
import dev.anabranch.planner.transaction.Revision;
import dev.anabranch.planner.translate.BoundQuery;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.ColumnSpec;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** {@code CREATE TABLE}, with or without {@code AS}. */
public record CreateTable(Ddl.CreateTable syntax) implements Statement {
  @Override
  public Result run(Run run) {
    if (syntax.location() != null) {
      throw SqlState.NOT_SUPPORTED.error(
          "LOCATION is not supported: a versioned table lives inside its warehouse. Leave it out.");
    }
    Place place = run.writable(syntax.table());
    String schema = place.requireSchema();
    if (!Existing.mayCreate(run, place, TableEntry.class, syntax.replace(), syntax.ifNotExists())) {
      return Result.count(0);
    }
    Definitions definitions = new Definitions(run);
    BoundQuery query = syntax.query() == null ? null : run.binder().bind(syntax.query());
    List<ColumnSpec> columns =
        query == null
            ? syntax.columns().stream().map(definitions::column).toList()
            : columnsOf(query, definitions);
    VersionedTable table = run.warehouse().tables().create(schema, place.name(), columns);
    define(table, definitions, place.revision());
    long rows =
        query == null
            ? 0
            : Modification.insertRows(assigned(query.plan(), table), table, run)
                .run()
                .updateCount();
    run.save(place, table, syntax.replace() ? "CREATE OR REPLACE TABLE" : "CREATE TABLE");
    return Result.count(rows);
  }

  private void define(VersionedTable table, Definitions definitions, Revision revision) {
    // A foreign key may refer to a key of its own table that is declared after it.
    syntax.constraints().stream()
        .sorted(Comparator.comparing(Ddl.ForeignKey.class::isInstance))
        .forEach(constraint -> definitions.addConstraint(constraint, table, revision));
    for (Ddl.Transform field : syntax.partition()) {
      table
          .alter()
          .addPartitionField(Definitions.transform(field), Definitions.topLevel(field.column()));
    }
    List<TableShape.Sort> order = new ArrayList<>();
    for (Ddl.SortKey key : syntax.order()) {
      int column = table.column(Definitions.topLevel(key.transform().column())).fieldId();
      order.add(
          new TableShape.Sort(
              column, Definitions.transform(key.transform()), key.descending(), key.nullsFirst()));
    }
    table.alter().setSortOrder(order);
    table.alter().setProperties(syntax.properties());
  }

  /** The declared columns name the query's first ones, and may give them other types. */
  private List<ColumnSpec> columnsOf(BoundQuery query, Definitions definitions) {
    if (syntax.columns().size() > query.columns().size()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The table %s lists %d columns, and its query has only %d.",
          syntax.table(), syntax.columns().size(), query.columns().size());
    }
    List<ColumnSpec> columns = new ArrayList<>();
    for (ResultColumn found : query.columns()) {
      Ddl.Column declared =
          columns.size() < syntax.columns().size() ? syntax.columns().get(columns.size()) : null;
      if (declared == null) {
        columns.add(ColumnSpec.of(Definitions.columnName(found.label()), storable(found.type())));
      } else {
        columns.add(
            declared.type() == null
                ? definitions.column(declared, storable(found.type()))
                : definitions.column(declared));
      }
    }
    return columns;
  }

  /** A bare null is stored as text. */
  private static DataType storable(DataType type) {
    if (type.kind() == TypeKind.NULL) {
      return DataType.VARCHAR;
    }
    List<Field> parts =
        type.fields().stream().map(part -> new Field(part.name(), storable(part.type()))).toList();
    return new DataType(type.kind(), type.precision(), type.scale(), parts);
  }

  private static Plan assigned(Plan rows, VersionedTable table) {
    List<Expr.Column> values = rows.columns();
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (Field column : table.columns()) {
      Expr value = values.get(assignments.size());
      if (!Coercions.canAssign(value.type(), column.type())) {
        throw SqlState.TYPE_MISMATCH.error(
            "The column '%s' is %s, and the query gives %s for it. Add a CAST.",
            column.name(), column.type(), value.type());
      }
      assignments.add(
          new Plan.Assignment(
              new Expr.Column(column.name(), column.type()),
              value.type().equals(column.type())
                  ? value
                  : new Expr.Cast(value, column.type(), Expr.Cast.Mode.ASSIGNMENT)));
    }
    return new Plan.Project(rows, assignments);
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    if (syntax.query() != null) {
      run.binder().bind(syntax.query());
    }
    return List.of();
  }

  @Override
  public Plan plan(Run run) {
    return syntax.query() == null
        ? Statement.super.plan(run)
        : run.binder().bind(syntax.query()).plan();
  }
}

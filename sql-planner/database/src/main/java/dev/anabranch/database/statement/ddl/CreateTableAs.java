package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Explainable;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** {@code CREATE TABLE ... AS query}. */
public record CreateTableAs(Ddl.CreateTable syntax, ParsedQuery query)
    implements Explainable<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    CreateTable create = new CreateTable(syntax);
    ResolvedName place = create.place(context);
    if (!create.mayCreate(context, place)) {
      return Result.count(0);
    }
    BoundQuery rows = bind(context);
    VersionedTable table =
        create.define(
            context, place, columnsOf(rows, new Definitions(context, place.revision())), List.of());
    Plan assigned = assigned(rows.plan(), table);
    long count =
        syntax.withData()
            ? Modification.insertRows(assigned, table, context).run().updateCount()
            : 0;
    create.save(context, place, table);
    return Result.count(count);
  }

  private BoundQuery bind(StatementContext context) {
    if (!syntax.likes().isEmpty()) {
      throw SqlState.SYNTAX_ERROR.error(
          "A table takes its columns from LIKE or from a query, and not from both.");
    }
    if (syntax.replace()) {
      ResolvedName place = context.names().locate(syntax.table());
      if (place.relation().isPresent()) {
        context.removesRowsFrom(place);
      }
    }
    return context.binder().bind(query);
  }

  /** The declared columns name the query's first ones, and may give them other types. */
  private List<ColumnSpec> columnsOf(BoundQuery rows, Definitions definitions) {
    if (syntax.columns().size() > rows.columns().size()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The table %s lists %d columns, and its query has only %d.",
          syntax.table(), syntax.columns().size(), rows.columns().size());
    }
    List<ColumnSpec> columns = new ArrayList<>();
    for (ResultColumn found : rows.columns()) {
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

  /** Replaces the type of an untyped {@code NULL}, at any depth, with {@code VARCHAR}. */
  private static DataType storable(DataType type) {
    if (type.kind() == TypeKind.NULL) {
      return DataType.VARCHAR;
    }
    return type.kind() == TypeKind.INTERVAL
        ? DataType.INTERVAL
        : type.mapParts(CreateTableAs::storable);
  }

  public static Plan assigned(Plan rows, VersionedTable table) {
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
  public List<ResultColumn> describe(StatementContext context) {
    bind(context);
    return List.of();
  }

  @Override
  public Plan plan(StatementContext context) {
    return bind(context).plan();
  }
}

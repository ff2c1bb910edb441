package dev.anabranch.database.statement.ddl;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** {@code CREATE TABLE} from a list of columns. */
public record CreateTable(Ddl.CreateTable syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = place(context);
    Definitions definitions = new Definitions(context, place.revision());
    if (mayCreate(context, place)) {
      List<ColumnSpec> columns =
          new ArrayList<>(syntax.columns().stream().map(definitions::column).toList());
      List<TableCopy> copies =
          syntax.likes().stream().map(like -> new TableCopy(like, context)).toList();
      for (int i = copies.size() - 1; i >= 0; i--) {
        columns.addAll(syntax.likes().get(i).position(), copies.get(i).columns());
      }
      save(context, place, define(context, place, columns, copies));
    }
    return Result.count(0);
  }

  ResolvedName place(StatementContext context) {
    return context.creatable(syntax.table(), syntax.onCommit() != null);
  }

  boolean mayCreate(StatementContext context, ResolvedName place) {
    if (syntax.location() != null) {
      place.revision().catalog().requireLocations();
    }
    return ExistenceChecks.mayCreate(
        context, place, TableEntry.class, syntax.replace(), syntax.ifNotExists());
  }

  /** An empty table, of which nothing is stored yet. */
  VersionedTable define(
      StatementContext context,
      ResolvedName place,
      List<ColumnSpec> columns,
      List<TableCopy> copies) {
    VersionedTable table = context.draftTable(place, columns);
    Definitions definitions = new Definitions(context, place.revision());
    copies.forEach(copy -> copy.addRules(table));
    for (Ddl.Column column : syntax.columns()) {
      definitions.addDomain(column, table);
      if (column.generated() != null) {
        new ColumnValueRules(context, table, place.revision())
            .generate(column.name(), column.generated());
      }
    }
    // A foreign key may refer to a key of its own table that is declared after it.
    syntax.constraints().stream()
        .sorted(Comparator.comparing(Ddl.ForeignKey.class::isInstance))
        .forEach(constraint -> definitions.addConstraint(constraint, table));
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
    VersionedTable created = place.revision().catalog().create(table, syntax.location());
    created.alter().setProperties(syntax.properties());
    return created;
  }

  void save(StatementContext context, ResolvedName place, VersionedTable table) {
    if (place.revision().catalog() instanceof TemporaryCatalog temporary) {
      temporary.setOnCommit(
          table.entry(), requireNonNullElse(syntax.onCommit(), Ddl.OnCommit.PRESERVE_ROWS));
    }
    context.save(place, table, syntax.replace() ? "CREATE OR REPLACE TABLE" : "CREATE TABLE");
  }
}

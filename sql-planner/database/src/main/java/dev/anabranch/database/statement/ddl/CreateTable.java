package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.database.resolve.Place;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.iceberg.ColumnSpec;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** {@code CREATE TABLE} from a list of columns. */
public record CreateTable(Ddl.CreateTable syntax) implements Statement {
  @Override
  public Result run(Run run) {
    Definitions definitions = new Definitions(run);
    Place place = run.writable(syntax.table());
    if (mayCreate(run, place)) {
      save(
          run,
          place,
          define(run, place, syntax.columns().stream().map(definitions::column).toList()));
    }
    return Result.count(0);
  }

  boolean mayCreate(Run run, Place place) {
    if (syntax.location() != null) {
      place.revision().catalog().requireLocations();
    }
    return Existing.mayCreate(run, place, TableEntry.class, syntax.replace(), syntax.ifNotExists());
  }

  /** An empty table, of which nothing is stored yet. */
  VersionedTable define(Run run, Place place, List<ColumnSpec> columns) {
    VersionedTable table =
        run.warehouse().tables().create(place.requireSchema(), place.name(), columns);
    Definitions definitions = new Definitions(run);
    // A foreign key may refer to a key of its own table that is declared after it.
    syntax.constraints().stream()
        .sorted(Comparator.comparing(Ddl.ForeignKey.class::isInstance))
        .forEach(constraint -> definitions.addConstraint(constraint, table, place.revision()));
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

  void save(Run run, Place place, VersionedTable table) {
    run.save(place, table, syntax.replace() ? "CREATE OR REPLACE TABLE" : "CREATE TABLE");
  }
}

package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.write.IndexWriter;
import java.util.Optional;

/**
 * {@code CREATE INDEX}. A unique one is a {@code UNIQUE} constraint. Either kind indexes the files
 * that the table has.
 */
public record CreateIndex(Ddl.CreateIndex syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = context.writable(syntax.table());
    if (ExistenceChecks.isPartition(place, context)) {
      return Result.count(0);
    }
    VersionedTable table = place.loadTable();
    String name =
        Definitions.name(
            syntax.name(),
            table,
            syntax.key().parts().stream()
                .map(part -> part.expression().asColumn().orElse("expr"))
                .toList(),
            "idx");
    Optional<TableEntry> holder =
        DropIndex.tableWith(new ResolvedName(place.revision(), place.schema(), name));
    if (holder.isPresent() && syntax.ifNotExists()) {
      return Result.count(0);
    }
    if (holder.isPresent()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "The table %s already has an index named '%s'. Choose another name.",
          holder.get().displayName(), name);
    }
    table
        .alter()
        .addConstraint(new Definitions(context, place.revision()).index(name, syntax.key(), table));
    if (syntax.key().unique()) {
      new TableConstraints(table, context).checkTable();
    }
    IndexWriter.indexExisting(table, TableRows.source(table, context), context.memory());
    context.save(place, table, "CREATE INDEX " + name + " ON");
    return Result.count(0);
  }
}

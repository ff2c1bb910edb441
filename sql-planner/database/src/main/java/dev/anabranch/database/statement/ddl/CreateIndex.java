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
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.write.IndexWriter;
import java.util.List;
import java.util.Optional;

/**
 * {@code CREATE INDEX}. A unique one is a {@code UNIQUE} constraint. Either kind indexes the files
 * that the table has.
 */
public record CreateIndex(Ddl.CreateIndex syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = context.writable(syntax.table());
    VersionedTable table = place.loadTable();
    String name = Definitions.name(syntax.name(), table, syntax.columns(), "idx");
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
    List<Integer> fieldIds =
        Definitions.fieldIds(table, syntax.columns().stream().distinct().toList());
    if (syntax.unique()) {
      table.alter().addConstraint(new Constraint.Unique(name, fieldIds));
      new TableConstraints(table, context).checkTable();
    } else {
      table.alter().addConstraint(new Constraint.Index(name, fieldIds));
    }
    IndexWriter.indexExisting(table, TableRows.source(table, context), context.memory());
    context.save(place, table, "CREATE INDEX " + name + " ON");
    return Result.count(0);
  }
}

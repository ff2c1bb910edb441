package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.type.Names;

/** {@code CREATE SCHEMA}. */
public record CreateSchema(Ddl.CreateSchema syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    Revision branch = context.writableCatalog(syntax.name());
    String name = syntax.name().simpleName();
    if (SystemTables.isSystemSchema(name) || Names.same(name, TemporaryCatalog.SCHEMA)) {
      throw SqlState.INVALID_NAME.error(
          "The schema '%s' is the system's. Choose another name.", name);
    }
    if (branch.state().schema(name).isEmpty()) {
      context
          .transaction()
          .write(branch, branch.state().with(new SchemaEntry(name)), "CREATE SCHEMA " + name);
    } else if (!syntax.ifNotExists()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "The schema '%s' already exists on %s. Choose another name.", name, branch);
    }
    return Result.count(0);
  }
}

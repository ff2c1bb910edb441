package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.List;

/** {@code USE schema}: {@code SET SCHEMA}, for one that exists. */
record SchemaChoice(List<String> name) implements Statement<StatementRun> {
  @Override
  public Result run(StatementRun run) {
    String schema = name.get(name.size() - 1);
    if (name.size() > 2
        || (name.size() == 2 && !Names.same(name.get(0), run.evaluation().catalog()))) {
      throw SqlState.NOT_SUPPORTED.error(
          "USE of a schema in another catalog is not supported. Write the catalog before each table's name.");
    }
    Revision current = run.names().revision(null, null);
    if (!SystemTables.isSystemSchema(schema) && current.state().schema(schema).isEmpty()) {
      throw SqlState.INVALID_SCHEMA_NAME.error(
          "There is no schema '%s' on %s. To move to a branch, write USE BRANCH %s.",
          schema, current, Parser.quoteIfNeeded(schema));
    }
    run.scope().settings().set("schema", List.of(schema), false);
    return Result.count(0);
  }
}

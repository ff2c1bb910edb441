package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CheckEntry;

/** {@code CREATE CHECK}. The query must bind, and need not pass yet. */
public record CreateCheck(Ddl.CreateCheck syntax) implements Command<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    Revision branch = context.writableCatalog(syntax.name());
    CheckEntry check =
        new CheckEntry(
            syntax.name().simpleName(),
            context.names().pinned(syntax.query(), branch),
            context.schema());
    if (!syntax.replace() && branch.state().check(check.name()).isPresent()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "The check '%s' already exists on %s. CREATE OR REPLACE CHECK changes it.",
          check.name(), branch);
    }
    context.bindStored(check.sql(), check.defaultSchema(), branch);
    context.transaction().write(branch, branch.state().with(check), "CREATE CHECK " + check.name());
    return Command.done("The check %s has been created on %s".formatted(check.name(), branch));
  }
}

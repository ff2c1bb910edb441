package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CheckEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code DROP CHECK}. */
public record DropCheck(Ddl.Drop syntax) implements Command<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    List<String> dropped = new ArrayList<>();
    for (TableName name : syntax.names()) {
      Revision branch = context.writableCatalog(name);
      Optional<CheckEntry> check = branch.state().check(name.simpleName());
      if (check.isPresent()) {
        context
            .transaction()
            .write(branch, branch.state().without(check.get()), "DROP CHECK " + check.get().name());
        dropped.add(check.get().name());
      } else if (!syntax.ifExists()) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "There is no check '%s' on %s. SHOW CHECKS lists them.", name.simpleName(), branch);
      }
    }
    return dropped.isEmpty()
        ? Command.nothingToDo("There is no such check")
        : Command.done("Dropped " + String.join(", ", dropped));
  }
}

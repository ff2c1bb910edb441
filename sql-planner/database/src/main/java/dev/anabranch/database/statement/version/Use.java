package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.Revision;

/** {@code USE}: moves the connection to another ref. */
public record Use(At.Ref ref) implements Command<VersionContext> {
  @Override
  public Result run(VersionContext context) {
    context.leaveSnapshot("USE");
    Revision revision = context.names().revision(ref);
    context.moveTo(revision);
    return Command.nothingToDo("The connection is now on " + revision);
  }
}

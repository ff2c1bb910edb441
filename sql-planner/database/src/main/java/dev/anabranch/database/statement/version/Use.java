package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.At;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.transaction.Revision;

/** {@code USE}: moves the connection to another ref. */
public record Use(At.Ref ref) implements Command {
  @Override
  public Result run(Run run) {
    run.transaction().leaveSnapshot("USE");
    Revision revision = run.scope().revision(ref);
    run.position().moveTo(revision.name());
    return Command.nothingToDo("The connection is now on " + revision);
  }
}

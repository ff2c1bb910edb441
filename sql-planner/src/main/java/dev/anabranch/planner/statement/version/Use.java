package dev.anabranch.planner.statement.version;

import dev.anabranch.planner.parse.At;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.Result;
import dev.anabranch.planner.statement.Command;
import dev.anabranch.planner.transaction.Revision;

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

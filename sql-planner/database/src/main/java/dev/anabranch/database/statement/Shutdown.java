package dev.anabranch.database.statement;

import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;

/** {@code SHUTDOWN}: frees a shared in-memory warehouse once its connections have closed. */
public record Shutdown() implements Command {
  @Override
  public Result run(Run run) {
    run.beginRefCommand("SHUTDOWN");
    run.warehouse().shutdown();
    return Command.nothingToDo("The warehouse is shut down");
  }
}

package dev.anabranch.database.statement;

import dev.anabranch.database.result.Result;

/** {@code SHUTDOWN}: frees a shared in-memory warehouse once its connections have closed. */
public record Shutdown() implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    context.beginRefCommand("SHUTDOWN");
    context.warehouse().shutdown();
    return Command.nothingToDo("The warehouse is shut down");
  }
}

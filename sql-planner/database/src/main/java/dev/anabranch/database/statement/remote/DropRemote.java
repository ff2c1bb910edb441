package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.storage.version.RemoteLog;

/** {@code DROP REMOTE}, which drops its refs here and changes nothing there. */
public record DropRemote(Sharing.DropRemote syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "DROP REMOTE");
    String name = context.arguments().text(syntax.name());
    RemoteLog remotes = context.warehouse().remoteLog();
    return remotes.drop(syntax.ifExists() ? name : remotes.get(name).name())
        ? Command.done("The remote %s has been dropped".formatted(name))
        : Command.nothingToDo("There is no remote %s".formatted(name));
  }
}

package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.storage.remote.RemoteWarehouses;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.version.RemoteLog;

/** {@code CREATE REMOTE}. It does not look at the location, which may be out of reach for now. */
public record CreateRemote(Sharing.CreateRemote syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "CREATE REMOTE");
    String name = context.arguments().text(syntax.name());
    String location =
        RemoteWarehouses.locationOf(
            context.arguments().text(syntax.location()), context.settings());
    RemoteLog remotes = context.warehouse().remoteLog();
    if (syntax.ifNotExists() && remotes.find(name).isPresent()) {
      return Command.nothingToDo("The remote %s already exists".formatted(name));
    }
    remotes.create(new Remote(name, location));
    return Command.done("The remote %s is at %s".formatted(name, location));
  }
}

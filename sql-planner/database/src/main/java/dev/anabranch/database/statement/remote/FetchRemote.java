package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.storage.remote.Fetch;
import dev.anabranch.storage.version.Remote;
import java.util.List;

/** {@code FETCH}. */
public record FetchRemote(Sharing.Fetch syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "FETCH");
    Remote remote = RemoteCommands.remote(context, syntax.remote());
    Fetch.Outcome outcome = RemoteCommands.fetch(context, remote, fetch -> fetch.run(List.of()));
    return Command.counted(
        "Fetched %s: %s; %d %s changed"
            .formatted(
                remote.name(),
                outcome.traffic(),
                outcome.changed(),
                outcome.changed() == 1 ? "ref" : "refs"),
        outcome.changed());
  }
}

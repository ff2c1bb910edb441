package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.remote.Fetch;
import dev.anabranch.storage.remote.RemoteWarehouses;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.function.Function;

/** The steps that the statements about remotes share. */
final class RemoteCommands {
  private RemoteCommands() {}

  static void begin(MaintenanceContext context, String statement) {
    context.settings().requireExternalAccess();
    if (!context.versions().keepsReflog()) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s is not supported on Nessie, which names commits by its own hashes.", statement);
    }
    context.beginRefCommand(statement);
  }

  static Remote remote(MaintenanceContext context, Argument name) {
    return context.warehouse().remoteLog().get(context.arguments().text(name));
  }

  static Fetch.Outcome fetch(
      MaintenanceContext context, Remote remote, Function<Fetch, Fetch.Outcome> how) {
    try (Warehouse source = RemoteWarehouses.open(remote, false, context.settings())) {
      Fetch.Outcome outcome =
          how.apply(
              new Fetch(context.warehouse(), remote, source, context.evaluation().cancellation()));
      outcome
          .clashes()
          .forEach(
              tag ->
                  context.warn(
                      "The tag '%s' of the remote '%s' was not fetched, since that name means something else here."
                          .formatted(tag, remote.name())));
      return outcome;
    }
  }
}

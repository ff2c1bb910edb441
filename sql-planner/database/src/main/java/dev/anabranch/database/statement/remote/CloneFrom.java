package dev.anabranch.database.statement.remote;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.remote.Fetch;
import dev.anabranch.storage.remote.RemoteWarehouses;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.Remote;

/** {@code CLONE FROM}. */
public record CloneFrom(Sharing.Clone syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "CLONE");
    int depth = requireNonNullElse(syntax.depth(), 0);
    if (syntax.depth() != null && depth < 1) {
      throw SqlState.INVALID_ARGUMENT.error("DEPTH is at least 1, for the heads alone.");
    }
    Fetch.requireEmpty(context.versions().refs(), context.versions());
    Remote origin =
        new Remote(
            Remote.ORIGIN,
            RemoteWarehouses.locationOf(
                context.arguments().text(syntax.location()), context.settings()),
            syntax.branches().stream().map(context.arguments()::text).distinct().toList(),
            depth > 0);
    Fetch.Outcome outcome = RemoteCommands.fetch(context, origin, fetch -> fetch.asClone(depth));
    if (!outcome.branches().containsKey(Ref.MAIN)) {
      context.warn("The branch 'main' was not cloned, and is empty. USE BRANCH goes to another.");
    }
    return Command.done("Cloned %s: %s".formatted(origin.location(), outcome.traffic()));
  }
}

package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.database.statement.version.RefChecks;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.remote.Push;
import dev.anabranch.storage.remote.RemoteWarehouses;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;

/** {@code PUSH BRANCH} and {@code PUSH TAG}. */
public record PushRef(Sharing.Push syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "PUSH");
    if (!context.settings().text(Property.SANDBOX).isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "PUSH is not supported in a sandbox, whose changes stay inside it.");
    }
    Remote remote = RemoteCommands.remote(context, syntax.remote());
    Ref ref = flushed(context);
    try (Warehouse target = RemoteWarehouses.open(remote, true, context.settings())) {
      Push.Outcome outcome =
          new Push(
                  context.warehouse(),
                  remote,
                  target,
                  syntax.force(),
                  context.evaluation().cancellation())
              .run(() -> flushed(context));
      String subject = "The %s %s of %s".formatted(ref.type().noun(), ref.name(), remote.name());
      return outcome.after().equals(outcome.before())
          ? Command.nothingToDo("%s is already at commit %s".formatted(subject, outcome.after()))
          : Command.done(
              "%s is now at commit %s%s. Sent %s"
                  .formatted(
                      subject,
                      outcome.after(),
                      outcome.before() == null ? "" : "; it was at " + outcome.before(),
                      outcome.traffic()));
    }
  }

  /** Nobody may be there to flush the remote, whose heads other engines are to read. */
  private Ref flushed(MaintenanceContext context) {
    VersionStore versions = context.versions();
    Ref ref =
        RefChecks.require(versions.ref(context.arguments().text(syntax.ref())), syntax.kind());
    new TailFlush(context.warehouse(), WritePlans.resources(context))
        .flushAll(List.of(versions.commitOf(ref.hash())), null);
    return ref;
  }
}

package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;

/** {@code ALTER BRANCH ... ASSIGN} and {@code ALTER TAG ... ASSIGN}. */
public record AssignRef(Versioning.AssignRef syntax) implements Command<VersionContext> {
  @Override
  public Result run(VersionContext context) {
    String name = context.arguments().text(syntax.name());
    VersionStore versions = context.versions();
    while (true) {
      context.beginRefCommand("ALTER " + syntax.kind());
      Ref ref = RefChecks.require(versions.ref(name), syntax.kind());
      ref.requireUnprotected("it cannot be assigned");
      Revision target = context.names().revision(syntax.target());
      if (ref.hash().equals(target.commit().hash())) {
        return Command.nothingToDo(
            "The %s %s is already at %s".formatted(ref.type().noun(), name, target));
      }
      if (versions.assignRef(ref, target.commit().hash())) {
        return Command.done(
            "The %s %s has been moved to %s; it was at commit %s"
                .formatted(ref.type().noun(), name, target, ref.hash()));
      }
    }
  }
}

package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.Optional;

/** {@code DROP BRANCH} and {@code DROP TAG}. */
public record DropRef(Versioning.DropRef syntax) implements Command<VersionContext> {
  @Override
  public Result run(VersionContext context) {
    context.beginRefCommand("DROP " + syntax.kind());
    String name = context.arguments().text(syntax.name());
    VersionStore versions = context.versions();
    while (true) {
      Optional<Ref> found = versions.findRef(name);
      if (found.isEmpty() && syntax.ifExists()) {
        return Command.nothingToDo(
            "There is no %s %s".formatted(RefChecks.typeOf(syntax.kind()).noun(), name));
      }
      Ref ref =
          RefChecks.require(found.orElseThrow(() -> versions.unknownRef(name)), syntax.kind());
      RefChecks.requireUnmoved(
          name, ref.hash(), RefChecks.expected(context, syntax.expectedHead()));
      if (versions.dropRef(ref)) {
        if (name.equals(context.ref())) {
          context.warn(
              "The connection was on '%s'. USE BRANCH moves it to another.".formatted(name));
        }
        return Command.done(
            "The %s %s has been dropped; it was at commit %s"
                .formatted(ref.type().noun(), name, ref.hash()));
      }
    }
  }
}

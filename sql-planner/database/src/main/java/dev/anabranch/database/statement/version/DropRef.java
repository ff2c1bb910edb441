package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.Optional;

/** {@code DROP BRANCH} and {@code DROP TAG}. */
public record DropRef(Versioning.DropRef syntax) implements Command {
  @Override
  public Result run(Run run) {
    run.beginRefCommand("DROP " + syntax.kind());
    String name = run.arguments().text(syntax.name());
    VersionStore versions = run.resources().versions();
    while (true) {
      Optional<Ref> found = versions.findRef(name);
      if (found.isEmpty() && syntax.ifExists()) {
        return Command.nothingToDo(
            "There is no %s %s".formatted(Heads.typeOf(syntax.kind()).noun(), name));
      }
      Ref ref = Heads.require(found.orElseThrow(() -> versions.unknownRef(name)), syntax.kind());
      Heads.requireUnmoved(name, ref.hash(), Heads.expected(run, syntax.expectedHead()));
      if (versions.dropRef(ref)) {
        if (name.equals(run.position().ref())) {
          run.warn("The connection was on '%s'. USE BRANCH moves it to another.".formatted(name));
        }
        return Command.done(
            "The %s %s has been dropped; it was at commit %s"
                .formatted(ref.type().noun(), name, ref.hash()));
      }
    }
  }
}

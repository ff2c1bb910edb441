package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;

/** {@code ALTER BRANCH ... PROTECT} and {@code UNPROTECT}. */
public record ProtectBranch(Versioning.Protect syntax) implements Command<VersionContext> {
  @Override
  public Result run(VersionContext context) {
    context.beginRefCommand("ALTER BRANCH");
    String name = context.arguments().text(syntax.branch());
    RefChecks.require(context.versions().ref(name), At.Kind.BRANCH);
    return context.versions().protect(name, syntax.on())
        ? Command.done(
            "The branch %s is %s protected".formatted(name, syntax.on() ? "now" : "no longer"))
        : Command.nothingToDo(
            "The branch %s is %s protected".formatted(name, syntax.on() ? "already" : "not"));
  }
}

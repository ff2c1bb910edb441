package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.MergeRunner;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.commit.Commit;

/** {@code CHERRY PICK} and {@code REVERT}. */
public record Replay(Versioning.Replay syntax) implements MergeStatement {
  @Override
  public Result run(VersionContext context) {
    context.beginRefCommand(syntax.revert() ? "REVERT" : "CHERRY PICK");
    Commit commit = context.names().revision(syntax.commit()).commit();
    MergeOptions options =
        MergeStatement.options(context, syntax.target(), null, syntax.options(), false);
    return syntax.revert()
        ? MergeRunner.revert(context, commit, options)
        : MergeRunner.cherryPick(context, commit, options);
  }
}

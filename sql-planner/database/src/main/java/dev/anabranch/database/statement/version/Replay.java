package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.MergeRunner;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;

/** {@code CHERRY PICK} and {@code REVERT}. */
public record Replay(Versioning.Replay syntax) implements MergeStatement {
  @Override
  public Result run(VersionContext context) {
    String statement = syntax.revert() ? "REVERT" : "CHERRY PICK";
    if (syntax.options().squash()) {
      throw SqlState.SYNTAX_ERROR.error("%s applies one commit, so it takes no SQUASH.", statement);
    }
    MergeStatement.begin(context, statement, syntax.options());
    Commit commit = context.names().revision(syntax.commit()).commit();
    MergeOptions options = MergeStatement.options(context, syntax.target(), null, syntax.options());
    return syntax.revert()
        ? MergeRunner.revert(context, commit, options)
        : MergeRunner.cherryPick(context, commit, options);
  }
}

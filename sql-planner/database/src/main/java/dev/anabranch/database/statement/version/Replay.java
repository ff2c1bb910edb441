package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.Merges;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;

/** {@code CHERRY PICK} and {@code REVERT}. */
public record Replay(Versioning.Replay syntax) implements Landing {
  @Override
  public Result run(Run run) {
    run.beginRefCommand(syntax.revert() ? "REVERT" : "CHERRY PICK");
    Commit commit = run.scope().revision(syntax.commit()).commit();
    MergeOptions options = Landing.options(run, syntax.target(), null, syntax.options(), false);
    return syntax.revert()
        ? Merges.revert(run, commit, options)
        : Merges.cherryPick(run, commit, options);
  }
}

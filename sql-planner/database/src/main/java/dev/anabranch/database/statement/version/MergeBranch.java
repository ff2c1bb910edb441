package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.Merges;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;

/** {@code MERGE BRANCH}. The source may be a tag or a commit too. */
public record MergeBranch(Versioning.Merge syntax) implements Landing {
  @Override
  public Result run(Run run) {
    if (!syntax.dryRun()) {
      run.position().requireWritable();
    }
    run.transaction().leaveSnapshot("MERGE BRANCH");
    String name = run.arguments().text(syntax.source());
    Commit source = run.transaction().revision(name).commit();
    Heads.requireUnmoved(name, source.hash(), Heads.expected(run, syntax.sourceHead()));
    MergeOptions options =
        Landing.options(
            run, syntax.target(), syntax.targetHead(), syntax.options(), syntax.dryRun());
    return Merges.merge(run, name, source, options);
  }
}

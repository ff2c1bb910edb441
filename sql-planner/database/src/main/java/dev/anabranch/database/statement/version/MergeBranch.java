package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.MergeRunner;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.commit.Commit;

/** {@code MERGE BRANCH}. The source may be a tag or a commit too. */
public record MergeBranch(Versioning.Merge syntax) implements MergeStatement {
  @Override
  public Result run(VersionContext context) {
    MergeStatement.begin(context, "MERGE BRANCH", syntax.options());
    String name = context.arguments().text(syntax.source());
    Commit source = context.revision(name).commit();
    RefChecks.requireUnmoved(name, source.hash(), RefChecks.expected(context, syntax.sourceHead()));
    MergeOptions options =
        MergeStatement.options(context, syntax.target(), syntax.targetHead(), syntax.options());
    return MergeRunner.merge(context, name, source, options);
  }
}

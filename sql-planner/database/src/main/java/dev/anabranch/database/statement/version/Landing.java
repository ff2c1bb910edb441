package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.Argument;
import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.Merges;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.transaction.Revision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that lands other commits' changes on a branch, and reports object by object. */
interface Landing extends Statement {
  @Override
  default List<ResultColumn> describe(Run run) {
    return Merges.FIELDS.stream().map(ResultColumn::of).toList();
  }

  /** With no {@code target}, the connection's branch is meant. */
  static MergeOptions options(
      Run run,
      @Nullable Argument target,
      @Nullable Argument targetHead,
      Versioning.Options options,
      boolean dryRun) {
    Revision branch =
        target == null ? run.current() : run.transaction().revision(run.arguments().text(target));
    branch.version().requireBranch();
    return new MergeOptions(
        branch.name(),
        Heads.expected(run, targetHead),
        options,
        run.arguments().optionalText(options.message()),
        dryRun);
  }
}

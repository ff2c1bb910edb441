package dev.anabranch.planner.statement.version;

import dev.anabranch.planner.merge.MergeOptions;
import dev.anabranch.planner.merge.Merges;
import dev.anabranch.planner.parse.Argument;
import dev.anabranch.planner.parse.Versioning;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.planner.statement.Statement;
import dev.anabranch.planner.transaction.Revision;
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
    branch.requireBranch();
    return new MergeOptions(
        branch.name(),
        Heads.expected(run, targetHead),
        options,
        run.arguments().optionalText(options.message()),
        dryRun);
  }
}

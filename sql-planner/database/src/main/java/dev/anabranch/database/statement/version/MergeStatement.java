package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.MergeRunner;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.Revision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code MERGE BRANCH}, {@code CHERRY PICK} or {@code REVERT}, which share their options and their
 * result columns.
 */
interface MergeStatement extends Statement<VersionContext> {
  @Override
  default List<ResultColumn> describe(VersionContext context) {
    return MergeRunner.FIELDS.stream().map(ResultColumn::of).toList();
  }

  /** A null {@code target} means the connection's branch. */
  static MergeOptions options(
      VersionContext context,
      @Nullable Argument target,
      @Nullable Argument targetHead,
      Versioning.Options options) {
    Revision branch =
        target == null
            ? context.revision(context.ref())
            : context.revision(context.arguments().text(target));
    branch.version().requireBranch();
    return new MergeOptions(
        branch.name(),
        RefChecks.expected(context, targetHead),
        options,
        context.arguments().optionalText(options.message()));
  }

  static void begin(VersionContext context, String statement, Versioning.Options options) {
    if (options.dryRun()) {
      context.leaveSnapshot(statement);
    } else {
      context.beginRefCommand(statement);
    }
  }
}

package dev.anabranch.database.statement.remote;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.merge.MergeOptions;
import dev.anabranch.database.merge.MergeRunner;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.version.RefChecks;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;

/** {@code PULL BRANCH}: a fetch, and then a merge or a fast-forward. */
public record PullBranch(Sharing.Pull syntax) implements Statement<MaintenanceContext> {
  @Override
  public List<ResultColumn> describe(MaintenanceContext context) {
    return MergeRunner.FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public Result run(MaintenanceContext context) {
    RemoteCommands.begin(context, "PULL");
    Remote remote = RemoteCommands.remote(context, syntax.remote());
    String branch = context.arguments().text(syntax.branch());
    VersionStore versions = context.versions();
    versions.findRef(branch).ifPresent(ref -> RefChecks.require(ref, At.Kind.BRANCH));
    Hash fetched =
        requireNonNull(
            RemoteCommands.fetch(context, remote, fetch -> fetch.run(List.of(branch)))
                .branches()
                .get(branch));
    MergeOptions options =
        new MergeOptions(
            branch,
            null,
            syntax.options(),
            context.arguments().optionalText(syntax.options().message()));
    return MergeRunner.pull(context, remote.refOf(branch), versions.commitOf(fetched), options);
  }
}

package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs {@code MERGE BRANCH}, {@code CHERRY PICK} and {@code REVERT}. */
public final class MergeRunner {
  /** The columns of a result. */
  public static final List<Field> FIELDS = MergeReport.COLUMNS;

  private MergeRunner() {}

  public static Result merge(
      MergeContext context, String sourceName, Commit source, MergeOptions options) {
    return run(context, new Proposal.Merge(sourceName, source), options);
  }

  public static Result cherryPick(MergeContext context, Commit commit, MergeOptions options) {
    return run(context, new Proposal.Replay(commit, false), options);
  }

  public static Result revert(MergeContext context, Commit commit, MergeOptions options) {
    return run(context, new Proposal.Replay(commit, true), options);
  }

  private static Result run(MergeContext context, Proposal proposal, MergeOptions options) {
    VersionStore versions = context.versions();
    String action = proposal.action(options.target());
    try (PendingMerge merge = new PendingMerge(context, proposal, options)) {
      if (options.dryRun()) {
        Commit head = versions.commitOf(versions.ref(options.target()).hash());
        MergeReport report = merge.mergeInto(head).report();
        return report.toResult(
            "Can " + action + ".",
            null,
            DryRun.rowCounts(versions.stateOf(head), report.outcome().state(), context));
      }
      Optional<Commit> committed = merge.commit();
      committed.ifPresent(commit -> context.flusher().committed(options.target(), commit));
      PendingMerge.Attempt attempt = merge.last();
      return attempt
          .report()
          .toResult(
              (committed.isPresent() ? "Done: " : "Nothing to do: ") + action + ".",
              committed.orElse(attempt.head()).hash(),
              Map.of());
    }
  }
}

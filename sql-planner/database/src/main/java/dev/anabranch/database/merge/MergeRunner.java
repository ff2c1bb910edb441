package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Restarts;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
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

  /**
   * As a merge, but a branch with nothing of its own just moves to the source, once the checks have
   * passed. One that does not exist yet starts there.
   */
  public static Result pull(
      MergeContext context, String sourceName, Commit source, MergeOptions options) {
    VersionStore versions = context.versions();
    Proposal proposal = new Proposal.Merge(sourceName, source);
    String branch = options.target();
    while (true) {
      Ref ref = versions.findRef(branch).orElse(null);
      if (ref == null) {
        if (options.dryRun()
            || versions.createRef(new Ref(branch, Ref.Type.BRANCH, source.hash()))) {
          CatalogMerge.Outcome none =
              new CatalogMerge.Outcome(versions.stateOf(source), List.of(), List.of());
          return new MergeReport(proposal, branch, none, List.of())
              .toResult(
                  "%s create '%s' at '%s'."
                      .formatted(options.dryRun() ? "Can" : "Done:", branch, sourceName),
                  options.dryRun() ? null : source.hash(),
                  Map.of());
        }
        continue;
      }
      Commit head = versions.commitOf(ref.requireBranch().hash());
      if (!canMoveTo(source, ref, options, versions)) {
        return run(context, proposal, options);
      }
      try (PendingMerge merge = new PendingMerge(context, proposal, options.asDryRun())) {
        MergeReport report = merge.mergeInto(head).report().withoutConflicts();
        report.throwIfRefused();
        Restarts.catchUp(
            versions.stateOf(head), versions.stateOf(source), context.tables().ids().counters());
        if (versions.assignRef(ref, source.hash())) {
          return report.toResult(
              "Done: move '%s' to '%s'.".formatted(branch, sourceName), source.hash(), Map.of());
        }
      }
    }
  }

  /** A protected branch moves only by a merge, and a message or a squash needs a commit. */
  private static boolean canMoveTo(
      Commit source, Ref branch, MergeOptions options, VersionStore versions) {
    Commit head = versions.commitOf(branch.hash());
    return !head.equals(source)
        && !branch.isProtected()
        && !options.dryRun()
        && !options.options().squash()
        && options.message() == null
        && (head.parents().isEmpty()
            || new History(versions).mergeBases(head, source).contains(head));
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

package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.Checks;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.table.ThreeWay;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs {@code MERGE BRANCH}, {@code CHERRY PICK} and {@code REVERT}. */
public final class MergeRunner {
  /** The columns of a result. */
  public static final List<Field> FIELDS = MergeReport.COLUMNS;

  private final MergeContext context;
  private final Proposal proposal;
  private final MergeOptions options;
  private final VersionStore versions;
  private final Tables tables;
  private @Nullable Attempt last;

  /** One attempt to merge into one head. Its workspace holds the files that it wrote. */
  private record Attempt(
      Commit head, MergeReport report, CommitDraft draft, TableWorkspace workspace) {}

  private MergeRunner(MergeContext context, Proposal proposal, MergeOptions options) {
    this.context = context;
    this.proposal = proposal;
    this.options = options;
    this.versions = context.versions();
    this.tables = context.tables();
  }

  public static Result merge(
      MergeContext context, String sourceName, Commit source, MergeOptions options) {
    return new MergeRunner(context, new Proposal.Merge(sourceName, source), options).run();
  }

  public static Result cherryPick(MergeContext context, Commit commit, MergeOptions options) {
    return new MergeRunner(context, new Proposal.Replay(commit, false), options).run();
  }

  public static Result revert(MergeContext context, Commit commit, MergeOptions options) {
    return new MergeRunner(context, new Proposal.Replay(commit, true), options).run();
  }

  private Result run() {
    String action = proposal.action(options.target());
    if (options.dryRun()) {
      TableWorkspace scratch = tables.newScratchWorkspace(context.settings());
      try {
        Commit head = versions.commitOf(versions.ref(options.target()).hash());
        return attempt(head, scratch).report().toResult("Can " + action + ".", null);
      } finally {
        scratch.discard();
      }
    }
    Optional<Commit> committed =
        versions.commit(options.target(), context.evaluation().cancellation(), this::propose);
    Attempt attempt = requireNonNull(last);
    return attempt
        .report()
        .toResult(
            (committed.isPresent() ? "Done: " : "Nothing to do: ") + action + ".",
            committed.orElse(attempt.head()).hash());
  }

  private CommitDraft propose(Commit head) {
    // The commit loop calls again only when the last draft has certainly lost the race, so its
    // files can go. If a commit's outcome is unknown there is no further call, and they stay.
    if (last != null) {
      last.workspace().discard();
    }
    TableWorkspace workspace = tables.newWorkspace();
    try {
      Attempt attempt = attempt(head, workspace);
      attempt.report().throwIfRefused();
      last = attempt;
      return attempt.draft();
    } catch (RuntimeException e) {
      workspace.discard();
      throw e;
    }
  }

  private Attempt attempt(Commit head, TableWorkspace workspace) {
    Hash expected = options.expectedHead();
    if (expected != null && !expected.equals(head.hash())) {
      throw SqlState.LOST_RACE.error(
          "The branch '%s' is at %s, no longer at %s. Look at what changed, and try again.",
          options.target(), head.hash().abbreviated(), expected.abbreviated());
    }
    CatalogState ours = versions.stateOf(head);
    String message =
        Objects.requireNonNullElse(options.message(), proposal.defaultMessage(options.target()));
    Optional<Proposal.Inputs> inputs = proposal.against(head, context);
    if (inputs.isEmpty()) {
      MergeReport nothing = report(new CatalogMerge.Outcome(ours, List.of(), List.of()), List.of());
      return new Attempt(head, nothing, CommitDraft.of(ours, message), workspace);
    }
    versions.horizon().requireRetained(inputs.get().theirs());
    CatalogState theirs = versions.stateOf(inputs.get().theirs());
    CatalogMerge.Outcome outcome = merge(inputs.get(), ours, theirs, workspace);
    boolean skipChecks = options.options().skipChecks();
    List<Checks.Outcome> failures =
        skipChecks || !outcome.conflicts().isEmpty()
            ? List.of()
            : Checks.failures(context, ours, outcome.state());
    CommitDraft draft = proposal.draft(outcome.state().usingFilesOf(theirs), message, skipChecks);
    return new Attempt(head, report(outcome, failures), draft, workspace);
  }

  private CatalogMerge.Outcome merge(
      Proposal.Inputs inputs, CatalogState ours, CatalogState theirs, TableWorkspace workspace) {
    TableWorkspace scratch = tables.newScratchWorkspace(context.settings());
    try {
      CatalogState base = MergeBase.of(inputs.bases(), scratch, context);
      Policies policies =
          new Policies(
              options.options(), new ThreeWay<>(base, ours, theirs), context.evaluation().schema());
      return CatalogMerge.merge(
          base,
          ours,
          theirs,
          new BranchRules(policies, inputs.histories(), workspace, context),
          new BrokenViews(options.target(), ours, theirs, context));
    } finally {
      scratch.discard();
    }
  }

  private MergeReport report(CatalogMerge.Outcome outcome, List<Checks.Outcome> failures) {
    return new MergeReport(proposal, options.target(), outcome, failures);
  }
}

package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.CatalogReads;
import dev.anabranch.database.context.Checks;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Restarts;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A merge on its way to a branch that other writers keep moving. It is prepared with no lock held.
 * What lands is what a merge into the newest head would give, at one of three prices:
 *
 * <ol>
 *   <li>If the new commits only wrote rows that neither the source nor a check has to do with, the
 *       prepared tables are put into the new head's tree, in the commit queue.
 *   <li>Otherwise the catalogs are merged again, but only those {@linkplain MergedObjects tables},
 *       checks and views are worked on that the new commits concern.
 *   <li>After a vacuum, or a move that changes the merge base, all is done again.
 * </ol>
 */
final class PendingMerge implements BranchUpdate, AutoCloseable {
  /** More would be too long a walk for the commit queue. */
  private static final int MOST_COMMITS_CARRIED_OVER = 256;

  private final MergeContext context;
  private final Proposal proposal;
  private final MergeOptions options;
  private final VersionStore versions;
  private final Tables tables;
  private final String message;
  private final MergedObjects objects;
  private final MergeChecks checks;
  private final Map<ViewEntry, CatalogReads> workingViews = new HashMap<>();

  /** Holds the files of a virtual merge base. */
  private final TableWorkspace scratch;

  private @Nullable Attempt last;
  private boolean mayHaveLanded;

  /** The merge into one head. {@code basis} is null if that head already has the source. */
  record Attempt(Commit head, @Nullable Basis basis, MergeReport report, CommitDraft draft) {}

  /**
   * What an attempt's result rests on, apart from the head.
   *
   * @param horizon its number
   * @param changedBySource the identities of the objects that differ between base and source
   */
  record Basis(
      Proposal.Inputs inputs, CatalogState base, long horizon, Set<String> changedBySource) {}

  PendingMerge(MergeContext context, Proposal proposal, MergeOptions options) {
    this.context = context;
    this.proposal = proposal;
    this.options = options;
    this.versions = context.versions();
    this.tables = context.tables();
    this.message = requireNonNullElse(options.message(), proposal.defaultMessage(options.target()));
    this.objects = new MergedObjects(context);
    this.checks = new MergeChecks(options, context);
    this.scratch = tables.newScratchWorkspace(context.settings());
  }

  Optional<Commit> commit() {
    try {
      return versions.commit(options.target(), context.evaluation().cancellation(), this);
    } catch (AnabranchException e) {
      mayHaveLanded &= !UncommittedFiles.surelyFailed(e);
      throw e;
    }
  }

  private void catchUpCounters(Attempt attempt) {
    Restarts.catchUp(
        versions.stateOf(attempt.head()), attempt.draft().state(), tables.ids().counters());
  }

  Attempt last() {
    return requireNonNull(last);
  }

  @Override
  public CommitDraft prepare(Commit head) {
    // The version store asks for a draft only when no earlier one can land.
    mayHaveLanded = false;
    Attempt attempt = mergeInto(head);
    attempt.report().throwIfRefused();
    catchUpCounters(attempt);
    last = attempt;
    mayHaveLanded = true;
    return attempt.basis() == null
        ? attempt.draft()
        : shortened(versions.stateOf(head), attempt.draft().state(), versions.horizon());
  }

  Attempt mergeInto(Commit head) {
    Hash expected = options.expectedHead();
    if (expected != null && !expected.equals(head.hash())) {
      throw SqlState.LOST_RACE.error(
          "The branch '%s' is at %s, no longer at %s. Look at what changed, and try again.",
          options.target(), head.hash().abbreviated(), expected.abbreviated());
    }
    CatalogState ours = versions.stateOf(head);
    Proposal.Inputs inputs = proposal.against(head, context).orElse(null);
    if (inputs == null) {
      objects.discard();
      MergeReport nothing = report(new CatalogMerge.Outcome(ours, List.of(), List.of()), List.of());
      return new Attempt(head, null, nothing, CommitDraft.of(ours, message));
    }
    Horizon horizon = versions.horizon();
    horizon.requireRetained(inputs.theirs());
    CatalogState theirs = versions.stateOf(inputs.theirs());
    NewCommits since = newCommits(head, horizon).orElse(null);
    CatalogState base =
        since == null
            ? MergeBase.of(inputs.bases(), scratch, context)
            : requireNonNull(last().basis()).base();
    checks.chooseFor(base, ours, theirs);
    context.drawFrom(options.target(), List.of(ours, theirs));
    CatalogMerge.Outcome outcome =
        MergedTypes.refreshed(
            MergedReferences.checked(
                merge(inputs, base, ours, theirs, since), ours, theirs, context),
            ours,
            theirs);
    List<Checks.Outcome> failures =
        outcome.conflicts().isEmpty()
            ? checks.failures(ours, outcome.state())
            : options.dryRun() && checks.areAny(ours, theirs)
                ? checks.failures(
                    ours, DryRun.settled(outcome, inputs.histories(), scratch, context))
                : List.of();
    CatalogState merged = outcome.state().usingFilesOf(theirs);
    Set<String> changed =
        LineageRules.changedObjects(base, ours, theirs).values().stream()
            .filter(object -> !Objects.equals(object.base(), object.theirs()))
            .flatMap(ThreeWay::present)
            .map(CatalogEntry::identity)
            .collect(Collectors.toSet());
    return new Attempt(
        head,
        new Basis(inputs, base, horizon.number(), changed),
        report(outcome, failures),
        draft(since == null ? merged : merged.usingFilesOf(last().draft().state())));
  }

  private CatalogMerge.Outcome merge(
      Proposal.Inputs inputs,
      CatalogState base,
      CatalogState ours,
      CatalogState theirs,
      @Nullable NewCommits since) {
    BrokenViews views = new BrokenViews(options.target(), ours, theirs, workingViews, context);
    return objects.merge(
        rules -> CatalogMerge.merge(base, ours, theirs, rules, views),
        new Policies(
            options.options(), new ThreeWay<>(base, ours, theirs), context.evaluation().schema()),
        inputs.histories(),
        () ->
            options.dryRun()
                ? tables.newScratchWorkspace(context.settings())
                : tables.newWorkspace(),
        since);
  }

  /** Empty if nothing of the last attempt can be used. */
  private Optional<NewCommits> newCommits(Commit head, Horizon horizon) {
    Basis basis = last == null ? null : last.basis();
    return basis == null || basis.horizon() != horizon.number()
        ? Optional.empty()
        : NewCommits.between(last().head(), head, basis.inputs(), versions);
  }

  @Override
  public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
    if (last == null
        || options.expectedHead() != null
        || head.generation() > last.head().generation() + MOST_COMMITS_CARRIED_OVER) {
      return Optional.empty();
    }
    CatalogState before = versions.stateOf(last.head());
    CatalogState now = versions.stateOf(head);
    CatalogState merged = last.draft().state();
    return newCommits(head, horizon)
        .filter(since -> since.tables().stream().noneMatch(this::isChangedBySource))
        .filter(since -> before.diff(now).stream().allMatch(this::isWriteToOtherRows))
        .filter(since -> !MergedReferences.link(before, merged, now))
        .flatMap(since -> CarryOver.ontoOtherObjects(before, merged, now))
        .filter(checks::stillPassIn)
        .map(state -> shortened(now, state, horizon));
  }

  private boolean isChangedBySource(String identity) {
    return requireNonNull(last().basis()).changedBySource().contains(identity);
  }

  /** Such a change adds no check, and breaks no view. */
  private boolean isWriteToOtherRows(Trie.Difference<CatalogEntry> change) {
    return change.before() instanceof TableEntry old
        && change.after() instanceof TableEntry table
        && old.id().equals(table.id())
        && !isChangedBySource(table.id())
        && TableVersions.sameDefinition(tables.load(old), tables.load(table));
  }

  /** A tail that only merges extend must also move onto the files of its flushes. */
  private CommitDraft shortened(CatalogState head, CatalogState state, Horizon horizon) {
    return draft(
        context.flusher().shorten(head, state, tables, horizon, WritePlans.resources(context)));
  }

  private CommitDraft draft(CatalogState state) {
    return new CommitDraft(
        state,
        message,
        proposal instanceof Proposal.Merge merge ? merge.source() : null,
        proposal instanceof Proposal.Replay replay && !replay.revert()
            ? replay.commit().hash()
            : null,
        proposal instanceof Proposal.Replay replay && replay.revert()
            ? replay.commit().hash()
            : null,
        checks.skipsAny(),
        checks.skipsOnlyReplaced(),
        options.options().squash());
  }

  private MergeReport report(CatalogMerge.Outcome outcome, List<Checks.Outcome> failures) {
    return new MergeReport(proposal, options.target(), outcome, failures);
  }

  /** Deletes the files that no commit can name. */
  @Override
  public void close() {
    if (!mayHaveLanded) {
      objects.discard();
    }
    scratch.discard();
  }
}

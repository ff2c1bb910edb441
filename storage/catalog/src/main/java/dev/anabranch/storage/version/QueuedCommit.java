package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.RecordDraft;
import dev.anabranch.storage.retry.CommitLoop;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One commit on its way through the log's queue. In the queue it is carried over to the head, if
 * its update can do that. Otherwise it is prepared on its own thread, and queued again.
 */
final class QueuedCommit {
  /** After so many, the branch's other writers are held back. */
  private static final int UNAIDED_PREPARES = 2;

  private static final Duration CLAIM_MARGIN = Duration.ofSeconds(1);

  /** What a turn in the queue came to. */
  private enum Step {
    DONE,
    PREPARE,
    /** Another thread of this JVM holds the branch. */
    HELD,
    /** Another process has claimed the branch. */
    CLAIMED
  }

  private record Prepared(Hash head, CommitDraft draft) {}

  private final LogVersionStore versions;
  private final NumberedLog log;
  private final CommitStore commits;
  private final String branch;
  private final Cancellation cancellation;
  private final BranchUpdate update;
  private final BranchHolds holds;

  private @Nullable Prepared prepared;
  private Duration longestPrepare = Duration.ZERO;
  private @Nullable Commit made;

  QueuedCommit(
      LogVersionStore versions,
      NumberedLog log,
      CommitStore commits,
      String branch,
      Cancellation cancellation,
      BranchUpdate update) {
    this.versions = versions;
    this.log = log;
    this.commits = commits;
    this.branch = branch;
    this.cancellation = cancellation;
    this.update = update;
    this.holds = new BranchHolds(log.identity(), branch);
  }

  Optional<Commit> run() {
    boolean done = submit();
    long start = log.lastKnown().number();
    for (int prepares = 0; !done; prepares++) {
      if (prepares > 0) {
        CommitLoop.noteRetry(cancellation, prepares, BranchCommits.movedReason(branch));
      }
      done =
          prepares < UNAIDED_PREPARES
              ? prepareAndSubmit()
              : holds.holding(cancellation, () -> prepareUndisturbed(start));
    }
    return Optional.ofNullable(made);
  }

  private boolean prepareUndisturbed(long since) {
    Duration time = longestPrepare.multipliedBy(2).plus(CLAIM_MARGIN);
    Runnable release = log.claim(RefEntries.keyOf(branch), time, since, cancellation);
    try {
      // This first turn lets the commits land that were already on their way.
      if (submit()) {
        return true;
      }
      log.latest();
      return prepareAndSubmit();
    } finally {
      release.run();
    }
  }

  private boolean prepareAndSubmit() {
    long start = System.nanoTime();
    Hash head = RefEntries.requireBranch(log.lastKnown(), branch).hash();
    prepared = null;
    prepared = new Prepared(head, update.prepare(commits.read(head)));
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    longestPrepare = time.compareTo(longestPrepare) > 0 ? time : longestPrepare;
    return submit();
  }

  /** False if the update has to be prepared. The log has then been read to its end. */
  private boolean submit() {
    Step step = log.submit(cancellation, this::decide);
    while (step == Step.HELD || step == Step.CLAIMED) {
      if (step == Step.CLAIMED) {
        log.awaitRelease(RefEntries.keyOf(branch), cancellation);
      }
      step = holds.inTurn(cancellation, () -> log.submit(cancellation, this::decide));
    }
    return step == Step.DONE;
  }

  /**
   * Everything is checked against the state that the entry directly follows, so no other commit and
   * no vacuum can come between the checks and the commit.
   */
  private Step decide(RecordDraft record) {
    made = null;
    LogState state = record.state();
    Ref ref = RefEntries.requireBranch(state, branch);
    if (holds.isHeldByAnother()) {
      return Step.HELD;
    }
    if (record.isClaimed(RefEntries.keyOf(branch))) {
      return Step.CLAIMED;
    }
    Commit head = commits.read(ref.hash());
    Horizon horizon = Horizon.in(state);
    boolean isPrepared = prepared != null && prepared.head().equals(ref.hash());
    CommitDraft draft =
        prepared != null && isPrepared
            ? prepared.draft()
            : BranchCommits.carryOver(update, head, horizon);
    if (draft == null
        || !BranchCommits.unmoved(update.readRefs(), name -> RefEntries.find(state, name))) {
      return Step.PREPARE;
    }
    if (draft.merged() == null && versions.stateOf(head).diff(draft.state()).isEmpty()) {
      return Step.DONE;
    }
    ref.requireAccepts(draft, () -> versions.stateOf(head));
    if (!isPrepared && !horizon.retainsFilesOf(draft.state())) {
      // Only a draft that was prepared on the newest state is refused for good.
      return Step.PREPARE;
    }
    horizon.requireFilesRetained(draft.state());
    Commit next = commits.write(head, draft, log.author(), record.objects());
    String action = draft.merged() == null ? RefEntries.COMMIT : RefEntries.MERGE;
    record.add(
        log.author(), List.of(RefEntries.update(action, state, ref.name(), ref.at(next.hash()))));
    made = next;
    return Step.DONE;
  }
}

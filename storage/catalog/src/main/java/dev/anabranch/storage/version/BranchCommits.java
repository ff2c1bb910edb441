package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.BranchLocks;
import dev.anabranch.storage.log.CommitLoop;
import dev.anabranch.storage.log.CommitOutcome;
import dev.anabranch.storage.monitor.EventLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The steps of committing to a branch that the warehouse's log and Nessie have in common. */
public final class BranchCommits {
  /** The part that a back end supplies. */
  public interface Backend {
    /**
     * Stores the draft as a child of {@code head}, and moves the branch to it if the branch is
     * still as it was read. That move goes through {@link CommitLoop#publish}.
     */
    CommitOutcome<Commit> attempt(
        Ref branch, Commit head, CommitDraft draft, Cancellation cancellation);
  }

  private final VersionStore versions;
  private final String identity;
  private final Backend backend;

  /** {@code identity} names this set of refs uniquely in the JVM, as the key of its locks. */
  public BranchCommits(VersionStore versions, String identity, Backend backend) {
    this.versions = versions;
    this.identity = identity;
    this.backend = backend;
  }

  /** See {@link VersionStore#commit}. */
  public Optional<Commit> commit(
      String branch, Cancellation cancellation, Function<Commit, CommitDraft> change) {
    long start = System.nanoTime();
    Optional<Commit> landed =
        BranchLocks.take(
            List.of(identity, branch),
            cancellation,
            () -> CommitLoop.run(cancellation, number -> attempt(branch, cancellation, change)));
    landed.ifPresent(
        commit ->
            EventLog.COMMITS.log(
                () ->
                    "Committed %s to '%s' in %s ms"
                        .formatted(
                            commit.hash().abbreviated(),
                            branch,
                            Duration.ofNanos(System.nanoTime() - start).toMillis())));
    return landed;
  }

  private CommitOutcome<Optional<Commit>> attempt(
      String branch, Cancellation cancellation, Function<Commit, CommitDraft> change) {
    Ref ref = versions.ref(branch).requireBranch();
    Commit head = versions.commitOf(ref.hash());
    // Another process may move the branch at any time from here on. The draft then fails the back
    // end's compare-and-swap, so nothing lands on a head that `change` has not validated.
    CommitDraft draft = change.apply(head);
    if (draft.merged() == null && versions.stateOf(head).diff(draft.state()).isEmpty()) {
      return new CommitOutcome.Done<>(Optional.empty());
    }
    return backend.attempt(ref, head, draft, cancellation).map(Optional::of);
  }

  /** The outcome of a compare-and-swap that failed because the branch had moved. */
  public static <T> CommitOutcome<T> moved(Ref branch) {
    return new CommitOutcome.Retry<>("the branch '" + branch.name() + "' has moved");
  }
}

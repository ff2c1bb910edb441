package dev.anabranch.storage.version;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.monitor.EventLog;
import dev.anabranch.storage.retry.BranchLocks;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.retry.CommitOutcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits to a branch of a server that moves one ref at a time, as Nessie does. */
public final class BranchCommits {
  /** The part that a back end supplies. */
  public interface Backend {
    /**
     * Stores the draft as a child of {@code head}, and moves the branch to it if the branch is
     * still as it was read. That move goes through {@link CommitLoop#publish}.
     */
    CommitOutcome<Commit> attempt(
        Ref branch,
        Commit head,
        CommitDraft draft,
        Map<String, Hash> readRefs,
        Cancellation cancellation);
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
  public Optional<Commit> commit(String branch, Cancellation cancellation, BranchUpdate update) {
    long start = System.nanoTime();
    Optional<Commit> landed =
        CommitLoop.run(cancellation, new Attempts(branch, cancellation, update));
    return logged(landed, branch, start);
  }

  static Optional<Commit> logged(Optional<Commit> landed, String branch, long startNanos) {
    landed.ifPresent(
        commit ->
            EventLog.COMMITS.log(
                () ->
                    "Committed %s to '%s' in %s ms"
                        .formatted(
                            commit.hash().abbreviated(),
                            branch,
                            Duration.ofNanos(System.nanoTime() - startNanos).toMillis())));
    return landed;
  }

  /** The attempts of one commit. Only the last step of each holds the branch's lock. */
  private final class Attempts implements CommitLoop.Attempt<Optional<Commit>> {
    private static final int UNLOCKED_PREPARES = 2;

    private final String branch;
    private final Cancellation cancellation;
    private final BranchUpdate update;
    private boolean sent;
    private @Nullable Hash seenHead;

    private record Prepared(Hash head, CommitDraft draft) {}

    Attempts(String branch, Cancellation cancellation, BranchUpdate update) {
      this.branch = branch;
      this.cancellation = cancellation;
      this.update = update;
    }

    @Override
    public CommitOutcome<Optional<Commit>> make(int number) {
      if (number == 1) {
        CommitOutcome<Optional<Commit>> carried = locked(() -> land(null));
        if (sent || !(carried instanceof CommitOutcome.Retry)) {
          return carried;
        }
      }
      if (number > UNLOCKED_PREPARES) {
        return locked(() -> land(prepare()));
      }
      Prepared prepared = number == 1 ? prepare(requireNonNull(seenHead)) : prepare();
      return locked(() -> land(prepared));
    }

    private <T> T locked(Supplier<T> work) {
      return BranchLocks.take(List.of(identity, branch), cancellation, work);
    }

    private Prepared prepare() {
      return prepare(versions.ref(branch).requireBranch().hash());
    }

    private Prepared prepare(Hash head) {
      return new Prepared(head, update.prepare(versions.commitOf(head)));
    }

    private CommitOutcome<Optional<Commit>> land(@Nullable Prepared prepared) {
      Ref ref = versions.ref(branch).requireBranch();
      seenHead = ref.hash();
      Commit head = versions.commitOf(ref.hash());
      // Another process may move the branch at any time from here on. The draft then fails the back
      // end's compare-and-swap, so nothing lands on a head that the update has not validated.
      CommitDraft draft =
          prepared != null && prepared.head().equals(ref.hash())
              ? prepared.draft()
              : carryOver(update, head, versions.horizon());
      if (draft == null) {
        return moved(ref);
      }
      if (draft.merged() == null && versions.stateOf(head).diff(draft.state()).isEmpty()) {
        return unmoved(update.readRefs(), versions::findRef)
            ? new CommitOutcome.Done<>(Optional.empty())
            : moved(ref);
      }
      sent = true;
      return backend.attempt(ref, head, draft, update.readRefs(), cancellation).map(Optional::of);
    }
  }

  /** Null if the update must be prepared, which also reports whatever went wrong here. */
  static @Nullable CommitDraft carryOver(BranchUpdate update, Commit head, Horizon horizon) {
    try {
      return update.carryOver(head, horizon).orElse(null);
    } catch (RuntimeException e) {
      return null;
    }
  }

  /** Whether each of {@link BranchUpdate#readRefs} still has its hash. */
  public static boolean unmoved(Map<String, Hash> read, Function<String, Optional<Ref>> refs) {
    for (Map.Entry<String, Hash> ref : read.entrySet()) {
      if (refs.apply(ref.getKey()).filter(now -> now.hash().equals(ref.getValue())).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The outcome of a compare-and-swap that failed because the branch had moved. */
  public static <T> CommitOutcome<T> moved(Ref branch) {
    return new CommitOutcome.Retry<>(movedReason(branch.name()));
  }

  static String movedReason(String branch) {
    return "the branch '" + branch + "' has moved";
  }
}

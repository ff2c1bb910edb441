package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.retry.CommitOutcome;
import dev.anabranch.storage.version.BranchCommits;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.projectnessie.model.CommitMeta;

/**
 * Publishes a commit to a Nessie branch, only if the branch has not moved.
 *
 * <p>Nessie's own commit is no compare-and-swap: it lands on any head where the commit's keys are
 * unchanged, and so could produce a state that no constraint or check has validated. Only {@code
 * assign} compares the whole head. So, for a commit C on a head H:
 *
 * <pre>
 *  1. create a scratch branch at H    main: H   scratch: H
 *  2. commit to it                    main: H   scratch: C
 *  3. drop it; C stays readable       main: H
 *  4. assign main from H to C         main: C, or a conflict if main has left H
 * </pre>
 *
 * <p>{@link #prepare} does steps 1 to 3, which no reader of main sees, and {@link #land} step 4.
 */
final class Publisher {
  static final String SCRATCH_PREFIX = "anabranch-scratch/";

  private final NessieServer server;
  private final CommitLog log;
  private final History history;

  Publisher(NessieServer server, CommitLog log, History history) {
    this.server = server;
    this.log = log;
    this.history = history;
  }

  /** Creates the Nessie commit for a commit file. No ref points to it yet. */
  Commit prepare(Commit stored, Edits edits) {
    Hash head = stored.parents().get(0);
    CommitMeta meta = log.describe(stored);
    Hash made =
        asMerge(stored, meta, edits)
            .or(
                () ->
                    onScratch(
                        head, ref -> Optional.of(server.commit(ref, meta, edits.asOperations()))))
            .orElseThrow();
    Commit commit = log.read(made);
    if (log.asForeign(commit).isPresent()) {
      throw SqlState.IO_ERROR.error(
          "The Nessie server at %s did not keep commit %s as it was sent. Nothing was changed.",
          server.address(), made.abbreviated());
    }
    return commit;
  }

  /**
   * Tries to make a two-parent Nessie commit. If that fails, the caller makes a plain one, and only
   * the commit file records the second parent.
   */
  private Optional<Hash> asMerge(Commit stored, CommitMeta meta, Edits edits) {
    List<Hash> parents = stored.parents();
    if (parents.size() < 2) {
      return Optional.empty();
    }
    return edits
        .asMerge()
        .flatMap(
            keys -> onScratch(parents.get(0), ref -> server.merge(ref, parents.get(1), meta, keys)))
        .filter(made -> edits.amountTo(server.diff(parents.get(0), made)));
  }

  private Optional<Hash> onScratch(Hash head, Function<Ref, Optional<Hash>> work) {
    Ref scratch = new Ref(SCRATCH_PREFIX + UUID.randomUUID(), Ref.Type.BRANCH, head);
    Optional<Hash> made = Optional.empty();
    try {
      server.createScratch(scratch);
      made = work.apply(scratch);
      return made;
    } finally {
      try {
        made.map(scratch::at)
            .or(() -> Cancellation.NEVER.during(() -> server.findRef(scratch.name())))
            .ifPresent(server::drop);
      } catch (AnabranchException ignored) {
        // A scratch branch that is left over harms nothing, and the caller has its own outcome.
      }
    }
  }

  /** Moves the branch to the commit, if the branch is still where it was read. */
  CommitOutcome<Commit> land(Ref branch, Commit commit) {
    CommitOutcome<Commit> done = new CommitOutcome.Done<>(commit);
    try {
      if (server.assign(branch, commit.hash())) {
        return done;
      }
    } catch (AnabranchException e) {
      if (e.state() != SqlState.OUTCOME_UNKNOWN) {
        throw e;
      }
      return retryAssign(branch, commit) ? done : new CommitOutcome.Unknown<>(e);
    }
    // URLConnection resends a request when a keep-alive connection breaks, so the conflict may have
    // been with our own first send.
    try {
      return branchContains(branch, commit) ? done : BranchCommits.moved(branch);
    } catch (AnabranchException e) {
      return new CommitOutcome.Unknown<>(
          SqlState.OUTCOME_UNKNOWN.error(
              e,
              "The Nessie server at %s stopped answering, and commit %s may be on '%s' or not. Look"
                  + " at SHOW LOG before trying again.",
              server.address(),
              commit.hash().abbreviated(),
              branch.name()));
    }
  }

  /**
   * Settles an {@code assign} that got no answer by repeating it, which cannot apply it twice.
   * False means still unknown: the commit may have landed before the branch was reassigned.
   */
  private boolean retryAssign(Ref branch, Commit commit) {
    try {
      return server.assign(branch, commit.hash()) || branchContains(branch, commit);
    } catch (AnabranchException e) {
      return false;
    }
  }

  private boolean branchContains(Ref branch, Commit commit) {
    return server.findRef(branch.name()).stream()
        .flatMap(now -> history.firstParents(log.read(now.hash())))
        .takeWhile(one -> one.generation() >= commit.generation())
        .anyMatch(commit::equals);
  }
}

package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.CommitOutcome;
import dev.anabranch.storage.version.BranchCommits;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.projectnessie.model.CommitMeta;

/**
 * Puts a commit on a branch. Nessie's own commit would land on any head where the same keys are
 * unchanged, which our checks never saw. So the commit is made on a scratch branch, and the real
 * one is moved to it by {@code assign}, Nessie's one compare-and-swap.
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

  /** Makes Nessie's commit for content that is stored in the warehouse. No ref is left at it. */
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

  /** Where this fails, only the stored content knows the second parent. */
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
        made.map(scratch::at).or(() -> server.findRef(scratch.name())).ifPresent(server::drop);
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
      return landsAfterAll(branch, commit) ? done : new CommitOutcome.Unknown<>(e);
    }
    // Java sends a request again if a kept connection breaks, so we may have lost to ourselves.
    try {
      return isOn(branch, commit) ? done : BranchCommits.moved(branch);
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
   * Sending the same swap again cannot apply it twice. If the branch has gone elsewhere, the commit
   * may have been there in between, so that stays in doubt.
   */
  private boolean landsAfterAll(Ref branch, Commit commit) {
    try {
      return server.assign(branch, commit.hash()) || isOn(branch, commit);
    } catch (AnabranchException e) {
      return false;
    }
  }

  private boolean isOn(Ref branch, Commit commit) {
    return server.findRef(branch.name()).stream()
        .flatMap(now -> history.firstParents(log.read(now.hash())))
        .takeWhile(one -> one.generation() >= commit.generation())
        .anyMatch(commit::equals);
  }
}

package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.flush.Flusher;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a transaction into one commit, or fails with {@code 40001} and changes nothing. */
final class Committer {
  private final VersionStore versions;
  private final CommitSteps steps;
  private final SessionResources resources;
  private final Flusher flusher;

  Committer(SessionResources resources, CommitSteps steps) {
    this.versions = resources.versions();
    this.steps = steps;
    this.resources = resources;
    this.flusher = resources.database().flusher();
  }

  Optional<Commit> commit(
      Transaction transaction, @Nullable String message, Cancellation cancellation) {
    return commit(transaction, message, cancellation, update -> update);
  }

  /** {@code retrying} may wrap the update in one that gets over its conflicts. */
  Optional<Commit> commit(
      Transaction transaction,
      @Nullable String message,
      Cancellation cancellation,
      Function<Update, BranchUpdate> retrying) {
    Revision written = transaction.written();
    if (written == null || !transaction.hasWrites()) {
      return Optional.empty();
    }
    Optional<Commit> landed;
    try {
      landed =
          cancellation.during(
              () -> {
                BranchUpdate update =
                    written.isVersioned()
                        ? retrying.apply(update(transaction, written, message, cancellation))
                        : head -> CommitDraft.of(written.state(), transaction.message());
                return written.catalog().commit(written.state(), update, cancellation);
              });
    } catch (AnabranchException e) {
      transaction.commitFailed(e);
      throw e;
    }
    landed.ifPresent(commit -> flusher.committed(written.name(), commit));
    return landed;
  }

  /** From here on the transaction's files stay, unless they are withdrawn. */
  Update update(
      Transaction transaction,
      Revision written,
      @Nullable String message,
      Cancellation cancellation) {
    CatalogState complete =
        steps.complete(written, transaction.deletionsOn(written), transaction, cancellation);
    transaction.files().offer();
    // What it read on another ref may have been erased since, and copied into its writes.
    return new Update(
        transaction,
        written.withState(complete.begunBy(transaction.began())),
        message == null ? transaction.message() : message,
        cancellation);
  }

  /**
   * A transaction's writes on their way to the branch. Each rebase starts from the result of the
   * last, so it has to look only at the commits since.
   */
  final class Update implements BranchUpdate {
    private final Transaction transaction;
    private final String branch;
    private final String message;
    private final Cancellation cancellation;

    /** A commit that has landed, and that commit's state with the writes applied. */
    private Commit base;

    private CatalogState edited;

    private Update(
        Transaction transaction, Revision written, String message, Cancellation cancellation) {
      this.transaction = transaction;
      this.branch = written.name();
      this.message = message;
      this.cancellation = cancellation;
      this.base = written.commit();
      this.edited = written.state();
    }

    String branch() {
      return branch;
    }

    @Override
    public CommitDraft prepare(Commit head) {
      try {
        return prepareWithoutRebase(head)
            .orElseGet(
                () -> moveTo(head, steps.rebase(base, edited, head, transaction, cancellation)));
      } catch (RuntimeException e) {
        // The version store asks for a draft only when no earlier one can land.
        transaction.files().withdraw();
        throw e;
      }
    }

    /** Empty if the writes have to be merged with those of the commits since. */
    Optional<CommitDraft> prepareWithoutRebase(Commit head) {
      Horizon horizon = versions.horizon();
      horizon.requireFilesRetained(edited);
      transaction.reads().validate(branch, head);
      return carried(head).map(state -> moveTo(head, state));
    }

    private CommitDraft moveTo(Commit head, CatalogState state) {
      base = head;
      edited = state;
      return draft(head, state, versions.horizon());
    }

    private CommitDraft draft(Commit head, CatalogState state, Horizon horizon) {
      return CommitDraft.of(
          flusher.shorten(
              versions.stateOf(head),
              state,
              resources.warehouse().tables(),
              horizon,
              resources.forWrites()),
          message);
    }

    /** Remembers nothing, since this head may never land. */
    @Override
    public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
      horizon.requireFilesRetained(edited);
      return transaction.reads().holdAt(branch, head)
          ? carried(head).map(state -> draft(head, state, horizon))
          : Optional.empty();
    }

    private Optional<CatalogState> carried(Commit head) {
      return head.equals(base)
          ? Optional.of(edited)
          : steps.carryOver(base, edited, head, transaction);
    }

    @Override
    public Map<String, Hash> readRefs() {
      return transaction.reads().headsBeside(branch);
    }
  }
}

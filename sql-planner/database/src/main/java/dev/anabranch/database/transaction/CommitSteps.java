package dev.anabranch.database.transaction;

import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;
import java.util.List;
import java.util.Optional;

/**
 * The steps of a commit that must run queries. The session implements them, since this package runs
 * none.
 */
public interface CommitSteps {
  /** Checks the deferred keys, and applies {@code ON COMMIT}. */
  void finish(Transaction transaction, Cancellation cancellation);

  /** The locks that the writes from {@code before} to {@code written} need. */
  List<LockRequest> locksFor(CatalogState before, Revision written);

  /**
   * The written state, with all recorded that a rebase or a merge goes by: each of these ranges
   * that was refilled as an overwrite, and the rows written since an earlier rebase.
   */
  CatalogState complete(
      Revision written,
      List<Transaction.Deletion> deletions,
      Transaction transaction,
      Cancellation cancellation);

  /**
   * Reapplies the writes from {@code base} to {@code edited} to the branch's new head, if that is
   * quick. It may run on another thread, in the commit queue.
   */
  Optional<CatalogState> carryOver(
      Commit base, CatalogState edited, Commit head, Transaction transaction);

  /** The same, however long it takes. A write conflict is error {@code 40001}. */
  CatalogState rebase(
      Commit base,
      CatalogState edited,
      Commit head,
      Transaction transaction,
      Cancellation cancellation);
}

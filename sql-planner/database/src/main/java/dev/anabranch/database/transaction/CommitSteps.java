package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.version.Horizon;
import java.util.Optional;

/**
 * The steps of a commit that must run queries. The session implements them, since this package runs
 * none.
 */
public interface CommitSteps {
  /**
   * The written state, with each range that was deleted and then refilled recorded as an overwrite.
   */
  CatalogState recordImpliedOverwrites(
      Revision written, Transaction transaction, Cancellation cancellation);

  /**
   * Reapplies the writes from {@code base} to {@code edited} to the branch's new head, if that is
   * quick. It may run on another thread, in the commit queue.
   */
  Optional<CatalogState> carryOver(Commit base, CatalogState edited, Commit head, Horizon horizon);

  /** The same, however long it takes. A write conflict is error {@code 40001}. */
  CatalogState rebase(
      Commit base,
      CatalogState edited,
      Commit head,
      Transaction transaction,
      Cancellation cancellation);
}

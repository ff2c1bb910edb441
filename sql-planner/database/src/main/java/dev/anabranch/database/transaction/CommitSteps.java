package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;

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

  /** Reapplies the writes to the branch's new head. A write conflict is error {@code 40001}. */
  CatalogState rebase(
      Commit head, Revision written, Transaction transaction, Cancellation cancellation);
}

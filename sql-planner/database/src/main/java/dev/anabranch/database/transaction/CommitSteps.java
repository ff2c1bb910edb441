package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;

/** The steps of a commit that read rows, and so are left to the layers that can run a query. */
public interface CommitSteps {
  /** The written state, with the ranges that were deleted and filled again noted as overwrites. */
  CatalogState noteReloads(Revision written, Transaction transaction, Cancellation cancellation);

  /** The state of a head that the branch has moved to, plus the writes; or error {@code 40001}. */
  CatalogState rebase(
      Commit head, Revision written, Transaction transaction, Cancellation cancellation);
}

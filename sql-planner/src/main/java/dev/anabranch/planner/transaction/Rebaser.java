package dev.anabranch.planner.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;

/** Carries a transaction's writes over to a head that its branch has moved to meanwhile. */
public interface Rebaser {
  /** The head's state plus the writes, or error {@code 40001}. */
  CatalogState onto(
      Commit head, Revision written, Transaction transaction, Cancellation cancellation);
}

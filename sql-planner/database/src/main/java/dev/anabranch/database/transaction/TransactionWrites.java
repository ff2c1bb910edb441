package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.metadata.TableEntry;
import org.jspecify.annotations.Nullable;

/** The part of a transaction that a statement's changes go to. */
public interface TransactionWrites {
  /** Stages {@code state} as the branch's new state. Does nothing if it is unchanged. */
  void write(Revision branch, CatalogState state, String summary);

  /** The same branch or catalog, with all of the transaction's writes so far. */
  Revision latest(Revision revision);

  /** A serializable transaction fails at commit if what it read has changed. */
  void recordRead(Revision revision, String key);

  /** See {@link Transaction.Deletion}. */
  void recordDeletion(
      Revision branch, TableEntry table, TableChange range, @Nullable DeletePredicate predicate);

  /** False for the transaction of one auto-commit statement. */
  boolean hasSeveralStatements();
}

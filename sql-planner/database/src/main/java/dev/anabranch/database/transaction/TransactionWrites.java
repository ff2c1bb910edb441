package dev.anabranch.database.transaction;

import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.lock.LockedRead;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of a transaction that a statement's changes go to. */
public interface TransactionWrites {
  /** Stages {@code state} as the branch's new state. Does nothing if it is unchanged. */
  void write(Revision branch, CatalogState state, String summary);

  /**
   * Asks for locks, which are taken when the statement has run.
   *
   * @param state the branch with each row rewritten that is to count as written
   */
  void lock(
      Revision branch, CatalogState state, List<LockRequest> requests, List<LockedRead> reads);

  /** The same branch or catalog, with all of the transaction's writes so far. */
  Revision latest(Revision revision);

  /** The connection's temporary objects, if it has ever had any. */
  Optional<Revision> temporary();

  /** The warehouse's tables. A rollback deletes the files that are written through these. */
  Tables tables();

  /** A serializable transaction fails at commit if what it read has changed. */
  void recordRead(Revision revision, ReadScope scope, String key);

  default void recordRead(Revision revision, String key) {
    recordRead(revision, ReadScope.ROWS, key);
  }

  /** Records a read of which objects there are, and of their definitions. */
  default void recordListing(Revision revision) {
    recordRead(revision, ReadScope.CATALOG, "");
  }

  /** The revision's commit, for a caller that any new commit there would give another answer. */
  default Commit headOf(Revision revision) {
    recordRead(revision, ReadScope.HEAD, "");
    return revision.commit();
  }

  /** Call it just before listing the refs. */
  void recordReadOfRefs();

  /** See {@link Transaction.Deletion}. */
  void recordDeletion(
      Revision branch, TableEntry table, TableChange range, @Nullable DeletePredicate predicate);

  /** False for the transaction of one auto-commit statement. */
  boolean hasSeveralStatements();
}

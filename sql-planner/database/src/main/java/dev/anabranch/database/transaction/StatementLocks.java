package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.lock.LockTable;
import dev.anabranch.database.lock.SessionLocks;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a statement with the locks that it needs. It runs first and locks afterwards, when its rows
 * are known. If one of them has changed by then, it is undone and runs again on the newest state,
 * keeping its locks, so that the same rows cannot change a second time:
 *
 * <pre>
 * A: UPDATE stock - 1    reads 5, locks the row
 * B: UPDATE stock - 1    reads 5, and waits for the lock
 * A: COMMIT              4
 * B:                     has the lock, is undone, reads 4, writes 3
 * </pre>
 */
final class StatementLocks {
  /** A statement that took less is run again sooner than it is merged with the newer commits. */
  private static final long QUICK_NANOS = Duration.ofMillis(2).toNanos();

  private static final int MOST_QUICK_RERUNS = 3;

  /** Marks a conflict that no rerun of the statement gets over, so that the transaction is lost. */
  static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1;

    Lost(AnabranchException cause) {
      super(null, cause, false, false);
    }

    AnabranchException error() {
      return (AnabranchException) requireNonNull(getCause());
    }
  }

  private final SessionResources resources;
  private final SessionLocks locks;
  private final CommitSteps steps;

  StatementLocks(SessionResources resources, CommitSteps steps) {
    this.resources = resources;
    this.locks = resources.locks();
    this.steps = steps;
  }

  /** {@code discard} is given the result of each run that is undone. */
  <T> T run(
      Transaction transaction,
      Cancellation cancellation,
      Function<Transaction, T> work,
      Consumer<T> discard) {
    boolean alone = !transaction.hasSeveralStatements();
    boolean readCommitted = transaction.isolation() == Isolation.READ_COMMITTED;
    boolean mayRestart = readCommitted || !transaction.hasBegun();
    for (int attempt = 1; ; attempt++) {
      if (readCommitted ? !alone || attempt > 1 : mayRestart && attempt > 1) {
        transaction.forgetSnapshot();
        orLost(() -> catchUp(transaction, cancellation, true, true));
      }
      Transaction.Mark before = transaction.mark();
      long start = System.nanoTime();
      T result = work.apply(transaction);
      boolean quick = attempt <= MOST_QUICK_RERUNS && System.nanoTime() - start < QUICK_NANOS;
      boolean stands = false;
      try {
        LockTable.Outcome outcome = acquire(needs(transaction, before), cancellation);
        if (outcome == LockTable.Outcome.BUSY) {
          locks.releaseFrom(before.locks());
        } else if (outcome == LockTable.Outcome.HELD
            || (alone && outcome == LockTable.Outcome.TAKEN)) {
          // The commit of a statement that stands alone checks it anyway.
          stands = true;
        } else if (!mayRestart) {
          stands = orLost(() -> catchUp(transaction, cancellation, true, false));
        } else if (outcome == LockTable.Outcome.TAKEN) {
          stands = isCurrent(transaction, cancellation, !quick, readCommitted);
        }
      } finally {
        if (!stands) {
          discard.accept(result);
        }
      }
      if (stands) {
        return result;
      }
      transaction.restore(before);
      cancellation.progress().addRetry();
    }
  }

  /** Under snapshot isolation, the writes of a transaction lock nothing until it commits. */
  private List<LockRequest> needs(Transaction transaction, Transaction.Mark before) {
    List<LockRequest> requests = transaction.takeLockRequests();
    Revision written = transaction.written();
    Revision earlier = before.writes().branch();
    if (written == null || !written.isVersioned() || transaction.isAt(before)) {
      return requests;
    }
    boolean several = transaction.hasSeveralStatements();
    boolean locksWrites = !several || transaction.isolation() == Isolation.READ_COMMITTED;
    if (several && (locksWrites || !requests.isEmpty())) {
      locks.markUsed();
    }
    if (!locks.areUsed()) {
      return List.of();
    } else if (locksWrites) {
      requests.addAll(
          steps.locksFor(earlier == null ? written.catalog().state() : earlier.state(), written));
    }
    return requests;
  }

  /** Waits for the holders of the rows that a transaction wrote with no locks. */
  void lockForCommit(Transaction transaction, Cancellation cancellation) {
    Revision written = transaction.written();
    if (locks.areUsed()
        && transaction.isolation() != Isolation.READ_COMMITTED
        && written != null
        && written.isVersioned()) {
      locks.acquire(steps.locksFor(written.catalog().state(), written), timeout(), cancellation);
    }
  }

  private LockTable.Outcome acquire(List<LockRequest> requests, Cancellation cancellation) {
    return requests.isEmpty()
        ? LockTable.Outcome.HELD
        : orLost(() -> locks.acquire(requests, timeout(), cancellation));
  }

  private Duration timeout() {
    return resources.settings().duration(Property.LOCK_TIMEOUT);
  }

  private static <T> T orLost(Supplier<T> step) {
    try {
      return step.get();
    } catch (AnabranchException e) {
      throw e.state() == SqlState.LOST_RACE || e.state() == SqlState.DEADLOCK ? new Lost(e) : e;
    }
  }

  private boolean isCurrent(
      Transaction transaction, Cancellation cancellation, boolean mayMerge, boolean moves) {
    try {
      return catchUp(transaction, cancellation, mayMerge, moves);
    } catch (AnabranchException e) {
      if (e.state() != SqlState.LOST_RACE) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Reapplies the writes to the branch's newest commit, or fails with {@code 40001}.
   *
   * @param moves whether the transaction goes on from there, or only wanted to know
   * @return false if that takes a merge, and {@code mayMerge} forbids one
   */
  boolean catchUp(
      Transaction transaction, Cancellation cancellation, boolean mayMerge, boolean moves) {
    Revision written = transaction.written();
    if (written == null || !written.isVersioned()) {
      return true;
    }
    VersionStore versions = resources.versions();
    Hash tip = versions.ref(written.name()).requireBranch().hash();
    if (tip.equals(written.commit().hash())) {
      return true;
    }
    Commit head = versions.commitOf(tip);
    List<Transaction.Deletion> overtaken = new ArrayList<>(transaction.deletionsOn(written));
    overtaken.removeIf(
        one ->
            written
                .catalog()
                .state()
                .sameTable(one.table())
                .equals(versions.stateOf(head).sameTable(one.table())));
    int files = transaction.files().count();
    return cancellation.during(
        () -> {
          CatalogState edited = steps.complete(written, overtaken, transaction, cancellation);
          Optional<CatalogState> moved =
              steps
                  .carryOver(written.commit(), edited, head, transaction)
                  .or(
                      () ->
                          mayMerge
                              ? Optional.of(
                                  steps.rebase(
                                      written.commit(), edited, head, transaction, cancellation))
                              : Optional.empty());
          if (moved.isPresent() && moves) {
            transaction.moveTo(head, moved.get());
          } else {
            transaction.files().discardFrom(files);
          }
          return moved.isPresent();
        });
  }
}

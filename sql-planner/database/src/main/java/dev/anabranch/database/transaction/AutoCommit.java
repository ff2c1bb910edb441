package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.CommitLoop;
import dev.anabranch.storage.log.CommitOutcome;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement or a batch as its own transaction. The caller has seen none of its results, so
 * where an explicit transaction would fail with {@code 40001}, it is simply retried.
 */
final class AutoCommit<T> {
  private static final int TRIES_BESIDE_VACUUMS = 10;

  /** Attached catalogs have no lock to queue on, so a writer may lose many races in a row. */
  private static final int TRIES_WITHOUT_LOCK = 50;

  private static final Set<SqlState> SIGNS_OF_VACUUM =
      Set.of(SqlState.MISSING_FILE, SqlState.LOST_RACE, SqlState.VACUUMED);

  private final VersionStore versions;
  private final Committer committer;
  private final Supplier<Transaction> transactions;
  private final Cancellation cancellation;
  private final Function<Transaction, T> work;

  /** The transaction of the current attempt. */
  private Transaction transaction;

  /** The branch on which an attempt met a write conflict. Later attempts lock it first. */
  private @Nullable String contested;

  AutoCommit(
      VersionStore versions,
      Committer committer,
      Supplier<Transaction> transactions,
      Cancellation cancellation,
      Function<Transaction, T> work) {
    this.versions = versions;
    this.committer = committer;
    this.transactions = transactions;
    this.cancellation = cancellation;
    this.work = work;
    this.transaction = transactions.get();
  }

  T run() {
    return CommitLoop.run(cancellation, this::attempt);
  }

  private CommitOutcome<T> attempt(int number) {
    if (number > 1) {
      transaction = transactions.get();
    }
    try {
      return contested == null ? optimistically() : underLock(contested);
    } catch (AnabranchException e) {
      if (e.state() == SqlState.LOST_RACE
          && transaction.writesUnversioned()
          && number < TRIES_WITHOUT_LOCK) {
        return new CommitOutcome.Retry<>("the table has changed in its attached catalog");
      }
      if (!comesOfVacuum(e, transaction)) {
        throw e;
      }
      if (number >= TRIES_BESIDE_VACUUMS) {
        throw Horizon.overtaken();
      }
      return new CommitOutcome.Retry<>("a vacuum has overtaken the statement");
    } finally {
      transaction.end();
    }
  }

  /**
   * The first attempt does its work before it locks the branch, so that other writers need not
   * wait.
   */
  private CommitOutcome<T> optimistically() {
    T result = work.apply(transaction);
    Revision written = transaction.written();
    try {
      committer.commit(transaction, null, cancellation);
      return new CommitOutcome.Done<>(result);
    } catch (AnabranchException e) {
      if (e.state() != SqlState.LOST_RACE || written == null || transaction.writesUnversioned()) {
        throw e;
      }
      contested = written.name();
      return new CommitOutcome.Retry<>("the statement met a conflict on '" + contested + "'");
    }
  }

  /**
   * A retry does its work while it holds the branch's lock, so that no other thread of this JVM can
   * starve it.
   */
  private CommitOutcome<T> underLock(String branch) {
    Deque<T> results = new ArrayDeque<>();
    versions.commit(
        branch,
        cancellation,
        head -> {
          transaction.end();
          transaction = transactions.get();
          transaction.see(branch, head);
          results.push(work.apply(transaction));
          Revision redone =
              committer.complete(transaction.revision(branch), transaction, cancellation);
          return CommitDraft.of(redone.state(), transaction.message());
        });
    return new CommitOutcome.Done<>(results.getFirst());
  }

  static boolean comesOfVacuum(AnabranchException failure, Transaction transaction) {
    return SIGNS_OF_VACUUM.contains(failure.state()) && transaction.isOvertaken();
  }
}

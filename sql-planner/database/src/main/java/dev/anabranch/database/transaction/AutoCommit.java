package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.monitor.EventLog;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.retry.CommitOutcome;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.Horizon;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement or a batch as its own transaction. The caller has seen none of its results, so
 * where an explicit transaction would fail with {@code 40001}, it is simply retried.
 */
final class AutoCommit<T> {
  private static final int TRIES_BESIDE_VACUUMS = 10;

  /**
   * Nobody can be held back in an attached catalog, or on a branch that is only read, so a writer
   * may lose many races in a row there.
   */
  private static final int TRIES_WITHOUT_LOCK = 50;

  /** A statement that took less is run again and not rebased, which would take as long. */
  private static final long QUICK_NANOS = Duration.ofMillis(2).toNanos();

  private static final Set<SqlState> SIGNS_OF_VACUUM =
      Set.of(SqlState.MISSING_FILE, SqlState.LOST_RACE, SqlState.VACUUMED);

  /** The statement. */
  interface Work<T> {
    /**
     * {@code mayWait} is false for a rerun within the commit, which may be holding back the very
     * transactions whose locks it would wait for.
     */
    T run(Transaction transaction, boolean mayWait);

    void discard(T result);

    void releaseLocks();
  }

  private final Committer committer;
  private final Supplier<Transaction> transactions;
  private final Cancellation cancellation;
  private final Work<T> work;

  /** The transaction of the current attempt. */
  private Transaction transaction;

  AutoCommit(
      Committer committer,
      Supplier<Transaction> transactions,
      Cancellation cancellation,
      Work<T> work) {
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
      T result = runAndCommit();
      transaction.publishTemporary();
      return new CommitOutcome.Done<>(result);
    } catch (StatementLocks.Lost deadlock) {
      return new CommitOutcome.Retry<>("the statement met a deadlock");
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
      work.releaseLocks();
      transaction.end();
    }
  }

  private T runAndCommit() {
    Reruns reruns = new Reruns();
    try {
      committer.commit(transaction, null, cancellation, reruns::startingWith);
    } catch (AnabranchException e) {
      transaction.commitFailed(e);
      work.discard(reruns.result);
      throw e;
    }
    return reruns.result;
  }

  /**
   * Runs the statement, and again from the new head whenever its writes conflict. A rerun holds up
   * nobody, and is then carried over or rebased like the first. Only if it keeps losing does the
   * version store hold the branch's other writers back for it.
   */
  private final class Reruns implements BranchUpdate {
    private T result;
    private boolean quick;
    private Committer.@Nullable Update update;

    Reruns() {
      this.result = timedWork(true);
    }

    private T timedWork(boolean mayWait) {
      long start = System.nanoTime();
      T value = work.run(transaction, mayWait);
      quick = System.nanoTime() - start < QUICK_NANOS;
      return value;
    }

    BranchUpdate startingWith(Committer.Update first) {
      update = first;
      return this;
    }

    @Override
    public CommitDraft prepare(Commit head) {
      for (int reruns = 0; ; reruns++) {
        Committer.Update last = requireNonNull(update);
        try {
          Optional<CommitDraft> draft =
              quick ? last.prepareWithoutRebase(head) : Optional.of(last.prepare(head));
          if (draft.isPresent()) {
            return draft.get();
          }
        } catch (AnabranchException e) {
          if (e.state() != SqlState.LOST_RACE
              || reruns == TRIES_WITHOUT_LOCK
              || transaction.isOvertaken()) {
            throw e;
          }
        }
        rerun(last.branch(), head);
      }
    }

    private void rerun(String branch, Commit head) {
      cancellation.progress().addRetry();
      EventLog.RETRIES.log(() -> "Retrying: the statement met a conflict on '" + branch + "'");
      transaction.files().withdraw();
      transaction.end();
      transaction = transactions.get();
      transaction.see(branch, head);
      work.discard(result);
      result = timedWork(false);
      update = committer.update(transaction, transaction.revision(branch), null, cancellation);
    }

    @Override
    public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
      return requireNonNull(update).carryOver(head, horizon);
    }

    @Override
    public Map<String, Hash> readRefs() {
      return requireNonNull(update).readRefs();
    }
  }

  static boolean comesOfVacuum(AnabranchException failure, Transaction transaction) {
    return SIGNS_OF_VACUUM.contains(failure.state()) && transaction.isOvertaken();
  }
}

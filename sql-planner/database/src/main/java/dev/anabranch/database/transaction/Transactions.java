package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.setting.SessionSettings;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Horizon;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins, commits and rolls back one connection's transactions. */
public final class Transactions {
  private final SessionResources resources;
  private final Committer committer;
  private final CommitSteps steps;
  private final StatementLocks statementLocks;
  private final SessionSettings settings;
  private final Savepoints savepoints = new Savepoints();
  private boolean autoCommit = true;
  private @Nullable Transaction open;

  /** The conflict that the open transaction has lost. It can then only roll back. */
  private @Nullable AnabranchException failure;

  public Transactions(SessionResources resources, CommitSteps steps) {
    this.resources = resources;
    this.steps = steps;
    this.committer = new Committer(resources, steps);
    this.statementLocks = new StatementLocks(resources, steps);
    this.settings = resources.sessionSettings();
  }

  /**
   * Runs a statement or a batch, all or nothing. It may run more than once.
   *
   * @param discard is given each result that is not returned
   */
  public <T> T run(Cancellation cancellation, Function<Transaction, T> work, Consumer<T> discard) {
    if (autoCommit()) {
      return runAlone(cancellation, work, discard);
    }
    Transaction transaction = current();
    Transaction.Mark before = transaction.mark();
    try {
      return explainingVacuum(
          transaction, () -> statementLocks.run(transaction, cancellation, work, discard));
    } catch (StatementLocks.Lost lost) {
      // Others may be waiting for its locks, and the application may take its time.
      savepoints
          .newest()
          .ifPresentOrElse(this::restore, () -> restore(transaction, Transaction.Mark.start()));
      failure = lost.error();
      throw lost.error();
    } catch (RuntimeException | Error e) {
      restore(transaction, before);
      throw e;
    }
  }

  private <T> T runAlone(
      Cancellation cancellation, Function<Transaction, T> work, Consumer<T> discard) {
    AutoCommit.Work<T> statement =
        new AutoCommit.Work<>() {
          @Override
          public T run(Transaction transaction, boolean mayWait) {
            return mayWait
                ? statementLocks.run(transaction, cancellation, this::finished, discard)
                : finished(transaction);
          }

          private T finished(Transaction transaction) {
            T result = work.apply(transaction);
            steps.finish(transaction, cancellation);
            return result;
          }

          @Override
          public void discard(T result) {
            discard.accept(result);
          }

          @Override
          public void releaseLocks() {
            resources.locks().releaseFrom(0);
          }
        };
    try {
      T result = new AutoCommit<>(committer, this::fresh, cancellation, statement).run();
      settings.commit();
      return result;
    } finally {
      rollback();
    }
  }

  /** Runs a {@code SET} or the like, which reads no snapshot. */
  public <T> T configure(Function<Transaction, T> work) {
    if (!autoCommit()) {
      boolean opens = open == null;
      Transaction transaction = current();
      Isolation before = settings.isolation();
      T result = work.apply(transaction);
      if (opens && settings.isolation() != before) {
        transaction.setIsolation(settings.isolation());
      }
      return result;
    }
    T outcome = work.apply(fresh());
    settings.commit();
    return outcome;
  }

  private void restore(Transaction transaction, Transaction.Mark mark) {
    transaction.restore(mark);
    resources.locks().releaseFrom(mark.locks());
  }

  private void restore(Savepoints.Savepoint savepoint) {
    restore(requireNonNull(open), savepoint.mark());
    settings.restore(savepoint.settings());
  }

  /** Reports a file that a concurrent vacuum deleted as {@code 40001}, and not as corruption. */
  private static <T> T explainingVacuum(Transaction transaction, Supplier<T> work) {
    try {
      return work.get();
    } catch (AnabranchException e) {
      throw e.state() != SqlState.LOST_RACE && AutoCommit.comesOfVacuum(e, transaction)
          ? Horizon.overtaken()
          : e;
    }
  }

  /** The open transaction, or else a temporary one, for reads that must not begin a transaction. */
  public Transaction currentOrTemporary() {
    if (open != null && open.isolation() == Isolation.READ_COMMITTED) {
      open.forgetSnapshot();
    }
    return open == null ? fresh() : open;
  }

  private Transaction current() {
    if (failure != null) {
      throw SqlState.TRANSACTION_FAILED.error(
          "The transaction has failed, and runs nothing more. Roll it back. %s",
          String.valueOf(failure.getMessage()));
    }
    if (open == null) {
      open = fresh();
      open.expectSeveralStatements();
    }
    return open;
  }

  private Transaction fresh() {
    return new Transaction(resources, settings.isolation());
  }

  /** Also false inside an explicit {@code BEGIN}. */
  public boolean autoCommit() {
    return autoCommit && open == null;
  }

  public boolean isOpen() {
    return open != null;
  }

  /** An open transaction stays open. */
  public void setAutoCommit(boolean autoCommit) {
    this.autoCommit = autoCommit;
  }

  /** That of the open transaction, or else of the next. */
  public Isolation isolation() {
    return open == null ? settings.isolation() : open.isolation();
  }

  /** Sets the connection's level, also for a transaction that has read nothing yet. */
  public void setIsolation(Isolation isolation) {
    if (open != null && isolation != settings.isolation()) {
      isolate(isolation);
    }
    settings.setNow(Property.ISOLATION.key(), isolation.name());
  }

  /** Sets the level of the open transaction. */
  public void isolate(Isolation isolation) {
    Transaction transaction = current();
    if (transaction.hasBegun() && isolation != transaction.isolation()) {
      throw SqlState.TRANSACTION_ACTIVE.error(
          "The isolation level cannot change inside a transaction. COMMIT or ROLLBACK first.");
    }
    transaction.setIsolation(isolation);
  }

  /** Opens a transaction, or returns false if one is open. */
  public boolean begin() {
    boolean wasOpen = open != null;
    current();
    return !wasOpen;
  }

  /** Commits, and ends the transaction even if that fails. Empty if there was nothing to commit. */
  public Optional<Commit> commit(@Nullable String message, Cancellation cancellation) {
    Transaction transaction = open;
    try {
      if (failure != null) {
        throw failure
            .state()
            .error(
                "Nothing was committed, since the transaction had failed. %s",
                String.valueOf(failure.getMessage()));
      } else if (transaction == null) {
        return Optional.empty();
      }
      Optional<Commit> commit =
          explainingVacuum(transaction, () -> land(transaction, message, cancellation));
      transaction.publishTemporary();
      settings.commit();
      return commit;
    } finally {
      rollback();
    }
  }

  private Optional<Commit> land(
      Transaction transaction, @Nullable String message, Cancellation cancellation) {
    boolean checksKeys =
        transaction.isolation() == Isolation.READ_COMMITTED
            && !transaction.deferred().unchecked().isEmpty();
    if (checksKeys || !transaction.hasWrites()) {
      // With only locks there is no commit to find out that another process has broken them.
      statementLocks.catchUp(transaction, cancellation, true, checksKeys);
    }
    steps.finish(transaction, cancellation);
    if (transaction.hasWrites()) {
      statementLocks.lockForCommit(transaction, cancellation);
    }
    return committer.commit(transaction, message, cancellation);
  }

  public void rollback() {
    resources.locks().releaseFrom(0);
    if (open != null) {
      open.end();
    }
    open = null;
    failure = null;
    savepoints.clear();
    settings.rollback();
    Optional.ofNullable(resources.temporary()).ifPresent(TemporaryCatalog::sweep);
  }

  /** Returns the new savepoint's id. */
  public int setSavepoint(String name) {
    if (autoCommit()) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "A savepoint needs a transaction. Switch auto-commit off, or BEGIN one.");
    }
    return savepoints.add(name, current().mark(), settings.state());
  }

  public int savepointNamed(String name) {
    return savepoints.named(name);
  }

  public void rollbackTo(int savepoint) {
    restore(savepoints.backTo(savepoint));
    failure = null;
  }

  public void release(int savepoint) {
    savepoints.release(savepoint);
  }
}

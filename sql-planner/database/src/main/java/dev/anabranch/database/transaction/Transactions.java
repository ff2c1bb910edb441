package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Horizon;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins, commits and rolls back one connection's transactions. */
public final class Transactions {
  private final SessionResources resources;
  private final Committer committer;
  private final Savepoints savepoints = new Savepoints();
  private boolean autoCommit = true;
  private boolean serializable;
  private @Nullable Transaction open;

  public Transactions(SessionResources resources, CommitSteps steps) {
    this.resources = resources;
    this.committer = new Committer(resources, steps);
  }

  /** Runs a statement or a batch, all or nothing. In auto-commit, it may run more than once. */
  public <T> T run(Cancellation cancellation, Function<Transaction, T> work) {
    if (autoCommit()) {
      return new AutoCommit<>(committer, this::fresh, cancellation, work).run();
    }
    Transaction transaction = current();
    Transaction.Mark before = transaction.mark();
    try {
      return explainingVacuum(transaction, () -> work.apply(transaction));
    } catch (RuntimeException | Error e) {
      transaction.restore(before);
      throw e;
    }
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
    return open == null ? fresh() : open;
  }

  private Transaction current() {
    if (open == null) {
      open = fresh();
      open.expectSeveralStatements();
    }
    return open;
  }

  private Transaction fresh() {
    return new Transaction(resources, serializable);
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

  public boolean serializable() {
    return serializable;
  }

  public void setSerializable(boolean serializable) {
    if (open != null && serializable != this.serializable) {
      isolate(open, serializable);
    }
    this.serializable = serializable;
  }

  private static void isolate(Transaction transaction, boolean serializable) {
    if (transaction.hasBegun()) {
      throw SqlState.TRANSACTION_ACTIVE.error(
          "The isolation level cannot change inside a transaction. COMMIT or ROLLBACK first.");
    }
    transaction.setSerializable(serializable);
  }

  /** Opens a transaction, or returns false if one is open. */
  public boolean begin(@Nullable Boolean serializable) {
    boolean wasOpen = open != null;
    Transaction transaction = current();
    if (serializable != null) {
      isolate(transaction, serializable);
    }
    return !wasOpen;
  }

  /** Commits, and ends the transaction even if that fails. Empty if there was nothing to commit. */
  public Optional<Commit> commit(@Nullable String message, Cancellation cancellation) {
    Transaction transaction = open;
    try {
      return transaction == null
          ? Optional.empty()
          : explainingVacuum(
              transaction, () -> committer.commit(transaction, message, cancellation));
    } finally {
      rollback();
    }
  }

  public void rollback() {
    if (open != null) {
      open.end();
    }
    open = null;
    savepoints.clear();
  }

  /** Returns the new savepoint's id. */
  public int setSavepoint(String name) {
    if (autoCommit()) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "A savepoint needs a transaction. Switch auto-commit off, or BEGIN one.");
    }
    return savepoints.add(name, current().mark());
  }

  public int savepointNamed(String name) {
    return savepoints.named(name);
  }

  public void rollbackTo(int savepoint) {
    Transaction.Mark mark = savepoints.backTo(savepoint);
    current().restore(mark);
  }

  public void release(int savepoint) {
    savepoints.release(savepoint);
  }
}

package dev.anabranch.migrations.liquibase;

import dev.anabranch.migrations.support.LockClaim;
import dev.anabranch.migrations.support.MigrationLock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import liquibase.Scope;
import liquibase.changelog.ChangeLogHistoryServiceFactory;
import liquibase.exception.DatabaseException;
import liquibase.exception.LockException;
import liquibase.executor.ExecutorService;
import liquibase.executor.jvm.JdbcExecutor;
import liquibase.lockservice.LockServiceFactory;
import org.jspecify.annotations.Nullable;

/**
 * One database's hold on its change log. The lock service cannot keep this: whenever a command
 * ends, Liquibase discards the services of every thread.
 */
final class ChangeLogLock {
  private final LiquibaseDatabase database;
  private @Nullable MigrationLock held;

  ChangeLogLock(LiquibaseDatabase database) {
    this.database = database;
  }

  boolean isHeld() {
    return held != null;
  }

  boolean acquire(Duration patience) throws LockException {
    try {
      if (held != null || !canWrite()) {
        return true;
      }
      MigrationLock wanted = open();
      try {
        held = wanted.acquire(patience, ChangeLogLock::reportWait) ? wanted : null;
      } finally {
        if (held == null) {
          wanted.close();
        }
      }
      // What was read before now may lack the last holder's work.
      database.rollback();
      Scope.getCurrentScope()
          .getSingleton(ChangeLogHistoryServiceFactory.class)
          .getChangeLogService(database)
          .reset();
      return held != null;
    } catch (SQLException | DatabaseException failure) {
      throw new LockException(failure);
    }
  }

  /**
   * Liquibase's {@code update} notes that it has the lock in a field that all threads share, and so
   * skips locking if another thread has just locked. It reads the history once more before it runs
   * any change set, in the scope that counts affected rows.
   */
  void ensureHeldByUpdate() throws DatabaseException {
    if (held == null && Scope.getCurrentScope().has(JdbcExecutor.ROWS_AFFECTED_SCOPE_KEY)) {
      try {
        LockServiceFactory.getInstance().getLockService(database).waitForLock();
      } catch (LockException failure) {
        throw new DatabaseException(failure);
      }
    }
  }

  void confirm() throws DatabaseException {
    try {
      if (held != null) {
        held.confirm();
      }
    } catch (SQLException failure) {
      throw new DatabaseException(failure);
    }
  }

  void release() throws LockException {
    if (held == null) {
      return;
    }
    try (MigrationLock unused = held) {
      held = null;
      database.rollback();
    } catch (SQLException | DatabaseException failure) {
      throw new LockException(failure);
    }
  }

  void releaseByForce() throws LockException {
    release();
    try (MigrationLock lock = open()) {
      lock.releaseByForce();
    } catch (SQLException failure) {
      throw new LockException(failure);
    }
  }

  Optional<LockClaim> claim() throws LockException {
    try (MigrationLock lock = open()) {
      return lock.claim();
    } catch (SQLException failure) {
      throw new LockException(failure);
    }
  }

  private MigrationLock open() throws SQLException {
    return MigrationLock.of(
        database.jdbc(),
        database.getLiquibaseSchemaName(),
        database.getDatabaseChangeLogTableName());
  }

  /** A command such as {@code update-sql} only prints. */
  private boolean canWrite() throws SQLException {
    return database.isConnected()
        && !database.jdbc().isReadOnly()
        && Scope.getCurrentScope()
            .getSingleton(ExecutorService.class)
            .getExecutor("jdbc", database)
            .updatesDatabase();
  }

  private static void reportWait(LockClaim other) {
    Scope.getCurrentScope()
        .getLog(ChangeLogLock.class)
        .info("Waiting for the migration lock of " + other.holder());
  }
}

package dev.anabranch.migrations.liquibase;

import static java.util.Objects.requireNonNull;

import dev.anabranch.migrations.support.LockClaim;
import java.time.Duration;
import java.util.Date;
import liquibase.GlobalConfiguration;
import liquibase.database.Database;
import liquibase.exception.LockException;
import liquibase.lockservice.DatabaseChangeLogLock;
import liquibase.lockservice.LockService;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the table {@code DATABASECHANGELOGLOCK}. Its row would outlive a killed migrator,
 * and be copied, still locked, into each new branch.
 */
public final class LeaseLockService implements LockService {
  private @Nullable ChangeLogLock lock;
  private @Nullable Long waitMinutes;

  private ChangeLogLock lock() {
    return requireNonNull(lock);
  }

  @Override
  public int getPriority() {
    return PRIORITY_DATABASE;
  }

  @Override
  public boolean supports(Database database) {
    return database instanceof LiquibaseDatabase ours && ours.isConnected();
  }

  @Override
  public void setDatabase(Database database) {
    lock = ((LiquibaseDatabase) database).lock();
  }

  @Override
  public void setChangeLogLockWaitTime(long minutes) {
    waitMinutes = minutes;
  }

  /** The lock has its own pace, since it must notice renewals. */
  @Override
  public void setChangeLogLockRecheckTime(long seconds) {}

  @Override
  public boolean hasChangeLogLock() {
    return lock().isHeld();
  }

  @Override
  public void waitForLock() throws LockException {
    long minutes =
        waitMinutes == null
            ? GlobalConfiguration.CHANGELOGLOCK_WAIT_TIME.getCurrentValue()
            : waitMinutes;
    if (!lock().acquire(Duration.ofMinutes(minutes))) {
      throw new LockException(
          "The migration lock is still held by %s. Run again when it has finished, or raise liquibase.changelogLockWaitTimeInMinutes."
              .formatted(lock().claim().map(LockClaim::holder).orElse("another migrator")));
    }
  }

  @Override
  public boolean acquireLock() throws LockException {
    return lock().acquire(Duration.ZERO);
  }

  @Override
  public void releaseLock() throws LockException {
    lock().release();
  }

  @Override
  public DatabaseChangeLogLock[] listLocks() throws LockException {
    return lock().claim().stream()
        .map(claim -> new DatabaseChangeLogLock(1, Date.from(claim.since()), claim.holder()))
        .toArray(DatabaseChangeLogLock[]::new);
  }

  @Override
  public void forceReleaseLock() throws LockException {
    lock().releaseByForce();
  }

  // There is no table to create, remember or drop.

  @Override
  public void init() {}

  @Override
  public void reset() {}

  @Override
  public void destroy() {}
}

package dev.anabranch.migrations.flyway;

import dev.anabranch.migrations.support.MigrationLock;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import org.flywaydb.core.api.logging.Log;
import org.flywaydb.core.api.logging.LogFactory;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.jspecify.annotations.Nullable;

/**
 * The lock of one command's history table. Flyway asks for it before each migration. Taking it
 * costs commits, so it is kept from the first request to the command's end.
 */
final class HistoryLock implements AutoCloseable {
  private static final Log LOG = LogFactory.getLog(HistoryLock.class);

  private @Nullable MigrationLock lock;

  void hold(Connection connection, Table<?, ?> history) throws SQLException {
    // A read-only connection can neither take the lock nor harm its holder.
    if (lock == null && !connection.isReadOnly()) {
      lock = acquire(connection, history);
    }
    confirm();
  }

  void confirm() throws SQLException {
    if (lock != null) {
      lock.confirm();
    }
  }

  private static MigrationLock acquire(Connection connection, Table<?, ?> history)
      throws SQLException {
    MigrationLock wanted =
        MigrationLock.of(connection, history.getSchema().getName(), history.getName());
    boolean held = false;
    try {
      held =
          wanted.acquire(
              ChronoUnit.FOREVER.getDuration(),
              other -> LOG.info("Waiting for the migration lock of " + other.holder()));
      return wanted;
    } finally {
      if (!held) {
        wanted.close();
      }
    }
  }

  @Override
  public void close() {
    try (MigrationLock unused = lock) {
      lock = null;
    } catch (SQLException failure) {
      throw new FlywaySqlException("The migration lock was not released, and will expire", failure);
    }
  }
}

package dev.anabranch.migrations.flyway;

import dev.anabranch.migrations.support.SqlRunner;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.internal.database.base.Connection;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;

/** Keeps Flyway on its branch and its search path, whatever a migration does to them. */
final class FlywayConnection extends Connection<FlywayDatabase> {
  private final String originalCatalog;

  FlywayConnection(FlywayDatabase database, java.sql.Connection connection) {
    super(database, connection);
    try {
      originalCatalog = connection.getCatalog();
    } catch (SQLException failure) {
      throw new FlywaySqlException("Unable to read the connection's branch", failure);
    }
  }

  private SqlRunner sql() {
    return new SqlRunner(getJdbcConnection());
  }

  @Override
  protected String getCurrentSchemaNameOrSearchPath() throws SQLException {
    return sql().searchPath();
  }

  @Override
  protected Schema<?, ?> doGetCurrentSchema() throws SQLException {
    String name = getJdbcConnection().getSchema();
    if (name == null) {
      throw new FlywayException(
          "The connection's search path names no schema. Set Flyway's defaultSchema.");
    }
    return getSchema(name);
  }

  @Override
  public Schema<?, ?> getSchema(String name) {
    return new FlywaySchema(jdbcTemplate, database, name);
  }

  @Override
  @SuppressWarnings("rawtypes") // Flyway's signature.
  public void changeCurrentSchemaTo(Schema schema) {
    try {
      sql().setSearchPath(schema.getName(), originalSchemaNameOrSearchPath);
    } catch (SQLException failure) {
      throw new FlywaySqlException("Unable to put " + schema + " on the search path", failure);
    }
  }

  @Override
  protected void doChangeCurrentSchemaOrSearchPathTo(String path) throws SQLException {
    sql().setSearchPath(path);
  }

  /**
   * Flyway calls this before it writes a row of history, which must go to the branch that it
   * started on even after a {@code USE BRANCH}.
   */
  @Override
  protected void doRestoreOriginalState() throws SQLException {
    getJdbcConnection().setCatalog(originalCatalog);
  }

  /** Begins no transaction, so that the work reads what the lock's last holder committed. */
  @Override
  @SuppressWarnings("rawtypes") // Flyway's signature.
  public <T> T lock(Table table, Callable<T> work) {
    try {
      database.historyLock().hold(getJdbcConnection(), table);
      return work.call();
    } catch (SQLException failure) {
      throw new FlywaySqlException("Unable to work under the lock of " + table, failure);
    } catch (RuntimeException failure) {
      throw failure;
    } catch (Exception failure) {
      throw new FlywayException(failure);
    }
  }
}

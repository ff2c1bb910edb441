package dev.anabranch.migrations.flyway;

import dev.anabranch.migrations.support.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.jspecify.annotations.Nullable;

/** The database for the length of one Flyway command. */
final class FlywayDatabase extends Database<FlywayConnection> {
  private final HistoryLock historyLock = new HistoryLock();

  FlywayDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      @Nullable StatementInterceptor interceptor) {
    super(configuration, connections, interceptor);
  }

  HistoryLock historyLock() {
    return historyLock;
  }

  @Override
  protected FlywayConnection doGetConnection(Connection connection) {
    return new FlywayConnection(this, connection);
  }

  /** The plug-in ships with the database, so their versions always fit. */
  @Override
  public void ensureSupported(Configuration configuration) {}

  @Override
  public boolean supportsDdlTransactions() {
    return true;
  }

  /** A migration and its row of history are then one commit. */
  @Override
  public boolean useSingleConnection() {
    return true;
  }

  @Override
  public String getBooleanTrue() {
    return "TRUE";
  }

  @Override
  public String getBooleanFalse() {
    return "FALSE";
  }

  @Override
  public boolean catalogIsSchema() {
    return false;
  }

  @Override
  public String doQuote(String identifier) {
    return SqlRunner.quote(identifier);
  }

  @Override
  protected String getEscapedQuote() {
    return "\"\"";
  }

  /** The key also makes a conflict of a merge of two branches that have both been migrated. */
  @Override
  @SuppressWarnings("rawtypes") // Flyway's signature.
  public String getRawCreateScript(Table table, boolean baseline) {
    String create =
        """
        CREATE TABLE %s (
          installed_rank INT PRIMARY KEY,
          version VARCHAR(50),
          description VARCHAR(200) NOT NULL,
          type VARCHAR(20) NOT NULL,
          script VARCHAR(1000) NOT NULL,
          checksum INT,
          installed_by VARCHAR NOT NULL,
          installed_on TIMESTAMPTZ NOT NULL DEFAULT current_timestamp,
          execution_time INT NOT NULL,
          success BOOLEAN NOT NULL);
        """
            .formatted(table);
    return baseline ? create + getBaselineStatement(table) + ";" : create;
  }

  /** Flyway asks for this just before a migration commits, which it may do only under the lock. */
  @Override
  @SuppressWarnings("rawtypes") // Flyway's signature.
  public String getInsertStatement(Table table) {
    try {
      historyLock.confirm();
    } catch (SQLException failure) {
      throw new FlywaySqlException("Unable to record the migration", failure);
    }
    return super.getInsertStatement(table);
  }

  @Override
  public void close() {
    try (historyLock) {
      super.close();
    }
  }
}

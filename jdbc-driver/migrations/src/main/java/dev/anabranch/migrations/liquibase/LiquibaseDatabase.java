package dev.anabranch.migrations.liquibase;

import dev.anabranch.migrations.support.DriverNames;
import dev.anabranch.migrations.support.SchemaContents;
import dev.anabranch.migrations.support.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import liquibase.CatalogAndSchema;
import liquibase.Scope;
import liquibase.changelog.ChangeLogHistoryServiceFactory;
import liquibase.changelog.RanChangeSet;
import liquibase.database.AbstractJdbcDatabase;
import liquibase.database.DatabaseConnection;
import liquibase.database.jvm.JdbcConnection;
import liquibase.exception.DatabaseException;
import liquibase.exception.LiquibaseException;
import liquibase.exception.UnexpectedLiquibaseException;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Table;
import org.jspecify.annotations.Nullable;

/**
 * Anabranch, as Liquibase sees it. It does not extend Liquibase's class for PostgreSQL, since
 * Liquibase reads {@code pg_catalog} for any instance of that.
 */
public final class LiquibaseDatabase extends AbstractJdbcDatabase {
  private final ChangeLogLock lock = new ChangeLogLock(this);
  private @Nullable String originalSearchPath;

  public LiquibaseDatabase() {
    setCurrentDateTimeFunction("NOW()");
    sequenceNextValueFunction = "nextval('%s')";
    sequenceCurrentValueFunction = "currval('%s')";
  }

  ChangeLogLock lock() {
    return lock;
  }

  /** False for a database that is offline, or that only stands for its kind. */
  boolean isConnected() {
    return getConnection() instanceof JdbcConnection;
  }

  Connection jdbc() {
    return ((JdbcConnection) getConnection()).getUnderlyingConnection();
  }

  /**
   * Once connected, this takes the change sets and properties with {@code dbms="postgresql"}.
   * Liquibase registers one class for each name, from an instance with no connection, so that one
   * must leave the name to PostgreSQL.
   */
  @Override
  public String getShortName() {
    return getConnection() == null ? "anabranch" : "postgresql";
  }

  @Override
  protected String getDefaultDatabaseProductName() {
    return DriverNames.PRODUCT;
  }

  @Override
  public boolean isCorrectDatabaseImplementation(DatabaseConnection connection)
      throws DatabaseException {
    return DriverNames.PRODUCT.equals(connection.getDatabaseProductName());
  }

  @Override
  public @Nullable String getDefaultDriver(String url) {
    return url.startsWith(DriverNames.URL_PREFIX) ? DriverNames.DRIVER_CLASS : null;
  }

  @Override
  public @Nullable Integer getDefaultPort() {
    return null;
  }

  @Override
  public int getPriority() {
    return PRIORITY_DEFAULT;
  }

  @Override
  public boolean requiresUsername() {
    return false;
  }

  @Override
  public boolean requiresPassword() {
    return false;
  }

  @Override
  public boolean supportsInitiallyDeferrableColumns() {
    return true;
  }

  @Override
  public boolean supportsTablespaces() {
    return false;
  }

  @Override
  public boolean supportsDropTableCascadeConstraints() {
    return true;
  }

  @Override
  public boolean supportsCreateIfNotExists(Class<? extends DatabaseObject> type) {
    return type.isAssignableFrom(Table.class);
  }

  /** Liquibase then matches names without regard to case, as the database does. */
  @Override
  public CatalogAndSchema.CatalogAndSchemaCase getSchemaAndCatalogCase() {
    return CatalogAndSchema.CatalogAndSchemaCase.LOWER_CASE;
  }

  /** The catalog's name may hold a branch's, whose case does matter. */
  @Override
  public @Nullable String getJdbcCatalogName(CatalogAndSchema schema) {
    String name = super.getJdbcCatalogName(schema);
    String current = getDefaultCatalogName();
    return name != null && name.equalsIgnoreCase(current) ? current : name;
  }

  /** Quotes change no name's meaning, and spare a list of reserved words. */
  @Override
  protected boolean mustQuoteObjectName(String name, Class<? extends DatabaseObject> type) {
    return true;
  }

  @Override
  public String getDatabaseChangeLogTableName() {
    return super.getDatabaseChangeLogTableName().toLowerCase(Locale.ROOT);
  }

  @Override
  protected @Nullable String getConnectionSchemaName() {
    try {
      return isConnected() ? jdbc().getSchema() : super.getConnectionSchemaName();
    } catch (SQLException failure) {
      throw new UnexpectedLiquibaseException(failure);
    }
  }

  /** Also for the names in plain SQL, which Liquibase does not qualify. */
  @Override
  public void setDefaultSchemaName(@Nullable String schema) {
    super.setDefaultSchemaName(schema);
    if (schema == null || !isConnected()) {
      return;
    }
    try {
      SqlRunner sql = new SqlRunner(jdbc());
      String original = originalSearchPath == null ? sql.searchPath() : originalSearchPath;
      originalSearchPath = original;
      sql.setSearchPath(schema, original);
      // A rollback would undo the setting.
      commit();
    } catch (SQLException | DatabaseException failure) {
      throw new UnexpectedLiquibaseException(failure);
    }
  }

  @Override
  public List<RanChangeSet> getRanChangeSetList() throws DatabaseException {
    lock.ensureHeldByUpdate();
    return super.getRanChangeSetList();
  }

  @Override
  public void afterUpdate() throws LiquibaseException {
    lock.release();
  }

  @Override
  public void commit() throws DatabaseException {
    lock.confirm();
    super.commit();
  }

  /** One commit, which also takes the checks that Liquibase does not know of. */
  @Override
  public void dropDatabaseObjects(CatalogAndSchema schema) throws LiquibaseException {
    try {
      new SchemaContents(new SqlRunner(jdbc()), schema.customize(this).getSchemaName()).dropAll();
    } catch (SQLException failure) {
      rollback();
      throw new DatabaseException(failure);
    }
    Scope.getCurrentScope()
        .getSingleton(ChangeLogHistoryServiceFactory.class)
        .getChangeLogService(this)
        .destroy();
    commit();
  }

  @Override
  public void close() throws DatabaseException {
    try {
      lock.release();
      if (originalSearchPath != null && !jdbc().isClosed()) {
        rollback();
        new SqlRunner(jdbc()).setSearchPath(originalSearchPath);
        commit();
      }
    } catch (SQLException | LiquibaseException failure) {
      throw new DatabaseException(failure);
    } finally {
      super.close();
    }
  }
}

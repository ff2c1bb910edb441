package dev.anabranch.migrations.liquibase;

import liquibase.database.Database;
import liquibase.database.core.PostgresDatabase;
import liquibase.structure.DatabaseObject;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL with no connection and another database's names, for which Liquibase writes that
 * database's SQL. With no connection, Liquibase takes it for the newest version.
 */
final class PostgresTwin extends PostgresDatabase {
  private final Database original;

  PostgresTwin(Database original) {
    this.original = original;
    defaultSchemaName = original.getDefaultSchemaName();
    setOutputDefaultSchema(original.getOutputDefaultSchema());
    setCurrentDateTimeFunction(original.getCurrentDateTimeFunction());
    setLiquibaseSchemaName(original.getLiquibaseSchemaName());
    setDatabaseChangeLogTableName(original.getDatabaseChangeLogTableName());
  }

  @Override
  public @Nullable String escapeObjectName(
      @Nullable String name, Class<? extends DatabaseObject> type) {
    return original.escapeObjectName(name, type);
  }

  @Override
  public @Nullable String correctObjectName(
      @Nullable String name, Class<? extends DatabaseObject> type) {
    return original.correctObjectName(name, type);
  }

  @Override
  public boolean supportsTablespaces() {
    return false;
  }
}

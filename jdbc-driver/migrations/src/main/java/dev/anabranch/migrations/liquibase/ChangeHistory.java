package dev.anabranch.migrations.liquibase;

import liquibase.changelog.StandardChangeLogHistoryService;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;

/** Liquibase's history table, which it creates before it takes the lock. */
public final class ChangeHistory extends StandardChangeLogHistoryService {
  @Override
  public int getPriority() {
    return PRIORITY_DATABASE;
  }

  @Override
  public boolean supports(Database database) {
    return database instanceof LiquibaseDatabase ours && ours.isConnected();
  }

  @Override
  public void init() throws DatabaseException {
    try {
      super.init();
    } catch (DatabaseException failure) {
      // Another migrator may have just created the table.
      getDatabase().rollback();
      reset();
      if (!hasDatabaseChangeLogTable()) {
        throw failure;
      }
      super.init();
    }
  }
}

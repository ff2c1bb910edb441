package dev.anabranch.migrations.liquibase;

import java.util.Set;
import liquibase.database.Database;
import liquibase.exception.ValidationErrors;
import liquibase.exception.Warnings;
import liquibase.sql.Sql;
import liquibase.sqlgenerator.SqlGenerator;
import liquibase.sqlgenerator.SqlGeneratorChain;
import liquibase.sqlgenerator.SqlGeneratorFactory;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.GetViewDefinitionStatement;
import liquibase.statement.core.InsertOrUpdateStatement;
import liquibase.statement.core.MarkChangeSetRanStatement;

/** Writes each statement as Liquibase does for PostgreSQL, unless {@link OwnSyntax} has a form. */
@SuppressWarnings("rawtypes") // Liquibase offers every kind of statement only to a raw generator.
public final class PostgresStyleGenerator implements SqlGenerator {
  /** Their forms for PostgreSQL need a connection, {@code pg_catalog} or PL/pgSQL. */
  private static final Set<Class<?>> LEFT_TO_OTHERS =
      Set.of(
          GetViewDefinitionStatement.class,
          InsertOrUpdateStatement.class,
          MarkChangeSetRanStatement.class);

  @Override
  public int getPriority() {
    return PRIORITY_DATABASE;
  }

  @Override
  public boolean supports(SqlStatement statement, Database database) {
    return database instanceof LiquibaseDatabase
        && !LEFT_TO_OTHERS.contains(statement.getClass())
        && SqlGeneratorFactory.getInstance().supports(statement, new PostgresTwin(database));
  }

  @Override
  public Sql[] generateSql(SqlStatement statement, Database database, SqlGeneratorChain chain) {
    PostgresTwin twin = new PostgresTwin(database);
    return new OwnSyntax(twin)
        .write(statement)
        .orElseGet(() -> SqlGeneratorFactory.getInstance().generateSql(statement, twin));
  }

  @Override
  public ValidationErrors validate(
      SqlStatement statement, Database database, SqlGeneratorChain chain) {
    return SqlGeneratorFactory.getInstance().validate(statement, new PostgresTwin(database));
  }

  @Override
  public Warnings warn(SqlStatement statement, Database database, SqlGeneratorChain chain) {
    return SqlGeneratorFactory.getInstance().warn(statement, new PostgresTwin(database));
  }

  @Override
  public boolean generateStatementsIsVolatile(Database database) {
    return false;
  }

  @Override
  public boolean generateRollbackStatementsIsVolatile(Database database) {
    return false;
  }
}

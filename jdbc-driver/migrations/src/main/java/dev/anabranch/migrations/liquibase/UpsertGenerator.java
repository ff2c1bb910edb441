package dev.anabranch.migrations.liquibase;

import static java.util.stream.Collectors.joining;

import dev.anabranch.migrations.support.SqlRunner;
import java.util.List;
import java.util.stream.Stream;
import liquibase.database.Database;
import liquibase.datatype.DataTypeFactory;
import liquibase.exception.ValidationErrors;
import liquibase.sql.Sql;
import liquibase.sql.UnparsedSql;
import liquibase.sqlgenerator.SqlGeneratorChain;
import liquibase.sqlgenerator.core.AbstractSqlGenerator;
import liquibase.statement.core.InsertOrUpdateStatement;
import org.jspecify.annotations.Nullable;

/** A row of {@code loadUpdateData}, whose key need not be a constraint. */
public final class UpsertGenerator extends AbstractSqlGenerator<InsertOrUpdateStatement> {
  @Override
  public int getPriority() {
    return PRIORITY_DATABASE;
  }

  @Override
  public boolean supports(InsertOrUpdateStatement statement, Database database) {
    return database instanceof LiquibaseDatabase;
  }

  @Override
  public ValidationErrors validate(
      InsertOrUpdateStatement row,
      Database database,
      SqlGeneratorChain<InsertOrUpdateStatement> chain) {
    ValidationErrors errors = new ValidationErrors();
    errors.checkRequiredField("tableName", row.getTableName());
    errors.checkRequiredField("columns", row.getColumnValues());
    errors.checkRequiredField("primaryKey", row.getPrimaryKey());
    return errors;
  }

  @Override
  public Sql[] generateSql(
      InsertOrUpdateStatement row,
      Database database,
      SqlGeneratorChain<InsertOrUpdateStatement> chain) {
    Database twin = new PostgresTwin(database);
    List<String> key = Stream.of(row.getPrimaryKey().split(",")).map(String::trim).toList();
    String match =
        key.stream()
            .map(column -> pair(row, column, " IS NOT DISTINCT FROM ", twin))
            .collect(joining(" AND "));
    String assignments =
        row.getColumnValues().keySet().stream()
            .filter(column -> !key.contains(column) && row.getAllowColumnUpdate(column))
            .map(column -> pair(row, column, " = ", twin))
            .collect(joining(", "));
    String table = twin.escapeTableName(null, row.getSchemaName(), row.getTableName());

    Stream.Builder<String> sql = Stream.builder();
    if (!assignments.isEmpty()) {
      sql.add("UPDATE %s SET %s WHERE %s".formatted(table, assignments, match));
    }
    if (!row.getOnlyUpdate()) {
      sql.add(
          "INSERT INTO %s (%s) SELECT %s WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s)"
              .formatted(
                  table,
                  row.getColumnValues().keySet().stream()
                      .map(SqlRunner::quote)
                      .collect(joining(", ")),
                  row.getColumnValues().values().stream()
                      .map(value -> toSql(value, twin))
                      .collect(joining(", ")),
                  table,
                  match));
    }
    return sql.build().map(UnparsedSql::new).toArray(Sql[]::new);
  }

  private static String pair(
      InsertOrUpdateStatement row, String column, String operator, Database twin) {
    return SqlRunner.quote(column) + operator + toSql(row.getColumnValue(column), twin);
  }

  private static String toSql(@Nullable Object value, Database twin) {
    return value == null || "NULL".equalsIgnoreCase(value.toString())
        ? "NULL"
        : DataTypeFactory.getInstance().fromObject(value, twin).objectToSql(value, twin);
  }
}

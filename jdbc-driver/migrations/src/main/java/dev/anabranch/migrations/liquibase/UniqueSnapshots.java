package dev.anabranch.migrations.liquibase;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import liquibase.Scope;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.executor.ExecutorService;
import liquibase.snapshot.CachedRow;
import liquibase.snapshot.DatabaseSnapshot;
import liquibase.snapshot.SnapshotGenerator;
import liquibase.snapshot.jvm.UniqueConstraintSnapshotGenerator;
import liquibase.statement.core.RawParameterizedSqlStatement;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Relation;
import liquibase.structure.core.Schema;
import liquibase.structure.core.Table;
import liquibase.structure.core.UniqueConstraint;
import org.jspecify.annotations.Nullable;

/** Reads unique constraints, which JDBC's metadata shows only as indexes. */
@SuppressWarnings("unchecked") // Inherited from Liquibase's own generator.
public final class UniqueSnapshots extends UniqueConstraintSnapshotGenerator {
  @Override
  public int getPriority(Class<? extends DatabaseObject> type, Database database) {
    int standard = super.getPriority(type, database);
    return database instanceof LiquibaseDatabase && standard > 0 ? standard + 1 : PRIORITY_NONE;
  }

  @Override
  @SuppressWarnings("rawtypes") // An array of a generic type.
  public Class<? extends SnapshotGenerator>[] replaces() {
    return new Class[] {UniqueConstraintSnapshotGenerator.class};
  }

  @Override
  protected List<CachedRow> listConstraints(Table table, DatabaseSnapshot snapshot, Schema schema)
      throws DatabaseException {
    return columns(snapshot.getDatabase(), table, null).stream()
        .map(row -> new CachedRow(new HashMap<>(row)))
        .toList();
  }

  @Override
  protected List<Map<String, ?>> listColumns(
      UniqueConstraint example, Database database, DatabaseSnapshot snapshot)
      throws DatabaseException {
    return columns(database, example.getRelation(), example.getName());
  }

  /** With no name, those of all the table's unique constraints. */
  private static List<Map<String, ?>> columns(
      Database database, Relation table, @Nullable String constraint) throws DatabaseException {
    Schema schema = table.getSchema();
    return Scope.getCurrentScope()
        .getSingleton(ExecutorService.class)
        .getExecutor("jdbc", database)
        .queryForList(
            new RawParameterizedSqlStatement(
                """
                SELECT constraint_name, column_name
                FROM information_schema.table_constraints
                JOIN information_schema.key_column_usage
                  USING (table_schema, table_name, constraint_name)
                WHERE constraint_type = 'UNIQUE' AND lower(table_schema) = lower(?)
                  AND lower(table_name) = lower(?) AND lower(?) IN ('', lower(constraint_name))
                ORDER BY constraint_name, ordinal_position""",
                schema == null || schema.getName() == null
                    ? database.getDefaultSchemaName()
                    : schema.getName(),
                table.getName(),
                constraint == null ? "" : constraint));
  }
}

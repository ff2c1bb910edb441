package dev.anabranch.migrations.liquibase;

import liquibase.database.Database;
import liquibase.snapshot.SnapshotGenerator;
import liquibase.snapshot.jvm.SequenceSnapshotGenerator;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.RawParameterizedSqlStatement;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Schema;
import org.jspecify.annotations.Nullable;

/** Reads sequences, which JDBC's metadata does not list. */
@SuppressWarnings("unchecked") // Inherited from Liquibase's own generator.
public final class SequenceSnapshots extends SequenceSnapshotGenerator {
  @Override
  public int getPriority(Class<? extends DatabaseObject> type, Database database) {
    int standard = super.getPriority(type, database);
    return database instanceof LiquibaseDatabase && standard > 0 ? standard + 1 : PRIORITY_NONE;
  }

  @Override
  @SuppressWarnings("rawtypes") // An array of a generic type.
  public Class<? extends SnapshotGenerator>[] replaces() {
    return new Class[] {SequenceSnapshotGenerator.class};
  }

  @Override
  protected SqlStatement getSelectSequenceStatement(@Nullable Schema schema, Database database) {
    return new RawParameterizedSqlStatement(
        """
        SELECT sequence_name, start_value, minimum_value AS min_value, maximum_value AS max_value,
          "increment" AS increment_by, cycle_option = 'YES' AS will_cycle, data_type AS seq_type
        FROM information_schema.sequences WHERE lower(sequence_schema) = lower(?)""",
        schema == null || schema.getName() == null
            ? database.getDefaultSchemaName()
            : schema.getName());
  }
}

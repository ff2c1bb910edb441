package dev.anabranch.migrations.liquibase;

import java.sql.Types;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.snapshot.CachedRow;
import liquibase.snapshot.SnapshotGenerator;
import liquibase.snapshot.jvm.ColumnSnapshotGenerator;
import liquibase.statement.DatabaseFunction;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Column;
import liquibase.structure.core.DataType;
import org.jspecify.annotations.Nullable;

/** Reads each column's type in a form that can be declared again. */
@SuppressWarnings("unchecked") // Inherited from Liquibase's own generator.
public final class ColumnSnapshots extends ColumnSnapshotGenerator {
  @Override
  public int getPriority(Class<? extends DatabaseObject> type, Database database) {
    int standard = super.getPriority(type, database);
    return database instanceof LiquibaseDatabase && standard > 0 ? standard + 1 : PRIORITY_NONE;
  }

  @Override
  @SuppressWarnings("rawtypes") // An array of a generic type.
  public Class<? extends SnapshotGenerator>[] replaces() {
    return new Class[] {ColumnSnapshotGenerator.class};
  }

  /** JDBC gives every type a size, which Liquibase would write as in {@code BOOLEAN(1)}. */
  @Override
  protected DataType readDataType(CachedRow metadata, Column column, Database database)
      throws DatabaseException {
    DataType type = super.readDataType(metadata, column, database);
    int kind = metadata.getInt("DATA_TYPE");
    Integer size = type.getColumnSize();
    boolean bounded = size != null && size < Integer.MAX_VALUE;
    if (kind != Types.DECIMAL) {
      type.setDecimalDigits(null);
      type.setColumnSize((kind == Types.VARCHAR || kind == Types.CHAR) && bounded ? size : null);
    }
    if (kind == Types.REAL) {
      // Liquibase would write REAL as FLOAT, which is twice as wide.
      type.setTypeName("float4");
    }
    return type;
  }

  /** Liquibase would double the quotes in a text again, and leaves an expression alone. */
  @Override
  protected @Nullable Object readDefaultValue(
      CachedRow metadata, Column column, Database database) {
    Object value = super.readDefaultValue(metadata, column, database);
    return value instanceof String text && text.contains("'")
        ? new DatabaseFunction(metadata.getString("COLUMN_DEF"))
        : value;
  }
}

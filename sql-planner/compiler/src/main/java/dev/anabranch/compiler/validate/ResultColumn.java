package dev.anabranch.compiler.validate;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import org.jspecify.annotations.Nullable;

/** A column of a statement's rows. It has an origin if it is a table's column, read as it is. */
public record ResultColumn(String label, DataType type, boolean nullable, @Nullable Origin origin) {
  /** Where a column was read. At another ref than the connection's, the catalog names that ref. */
  public record Origin(
      String catalog, String schema, String table, String column, boolean identity) {}

  /** The same column, read in another catalog or at another ref. */
  public ResultColumn inCatalog(String catalog) {
    return origin == null
        ? this
        : new ResultColumn(
            label,
            type,
            nullable,
            new Origin(
                catalog, origin.schema(), origin.table(), origin.column(), origin.identity()));
  }

  public static ResultColumn of(Field field) {
    return new ResultColumn(field.name(), field.type(), true, null);
  }
}

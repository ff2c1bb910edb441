package dev.anabranch.planner.validate;

import dev.anabranch.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param origin the table's column that it shows unchanged, if any
 */
public record OutputColumn(String label, DataType type, boolean nullable, @Nullable Origin origin) {
  public record Origin(String catalog, String schema, String table, String column) {}
}

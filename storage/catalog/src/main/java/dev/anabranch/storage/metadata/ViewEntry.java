package dev.anabranch.storage.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view.
 *
 * @param defaultSchema where the query's unqualified names are looked up
 * @param columns the names of its columns; none means the query's own
 * @param partition present if it stands for a partition of a table, as PostgreSQL has them
 */
public record ViewEntry(
    String schema,
    String name,
    String sql,
    String defaultSchema,
    List<String> columns,
    @Nullable Partition partition)
    implements RelationEntry {
  /**
   * The table that holds a partition's rows, and which of them are its own.
   *
   * @param bounds the condition that its rows meet, as SQL; null if none tells them from the others
   * @param takesRest whether it is the default partition
   */
  public record Partition(
      String schema, String table, @Nullable String bounds, boolean takesRest) {}

  public ViewEntry(
      String schema, String name, String sql, String defaultSchema, List<String> columns) {
    this(schema, name, sql, defaultSchema, columns, null);
  }

  public ViewEntry {
    columns = List.copyOf(columns);
  }

  @Override
  public String noun() {
    return "view";
  }
}

package dev.anabranch.storage.metadata;

import java.util.List;

/**
 * A view.
 *
 * @param defaultSchema where the query's unqualified names are looked up
 * @param columns the names of its columns; none means the query's own
 */
public record ViewEntry(
    String schema, String name, String sql, String defaultSchema, List<String> columns)
    implements RelationEntry {
  public ViewEntry {
    columns = List.copyOf(columns);
  }

  @Override
  public String noun() {
    return "view";
  }
}

package dev.anabranch.storage.metadata;

import dev.anabranch.storage.error.SqlState;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A view.
 *
 * @param defaultSchema where the query's unqualified names are looked up
 * @param columns the names of its columns; none means the query's own
 * @param partition present if it stands for a partition of a table, as PostgreSQL has them
 * @param foreign present if another engine made it. Its {@code sql} is then empty, so that nothing
 *     can run that engine's SQL as ours
 */
public record ViewEntry(
    String schema,
    String name,
    String sql,
    String defaultSchema,
    List<String> columns,
    @Nullable Partition partition,
    @Nullable Foreign foreign)
    implements RelationEntry {
  /**
   * The table that holds a partition's rows, and which of them are its own.
   *
   * @param bounds the condition that its rows meet, as SQL; null if none tells them from the others
   * @param takesRest whether it is the default partition
   */
  public record Partition(
      String schema, String table, @Nullable String bounds, boolean takesRest) {}

  /**
   * Another engine's view.
   *
   * @param branch the one on which it was last written
   * @param queries its current SQL, by dialect
   * @param metadata the JSON of Iceberg's view specification
   */
  public record Foreign(String branch, Map<String, String> queries, String metadata) {
    public Foreign {
      queries = Collections.unmodifiableMap(new TreeMap<>(queries));
    }

    /** Such as {@code spark and trino}. */
    public String dialects() {
      return String.join(" and ", queries.keySet());
    }
  }

  public ViewEntry(
      String schema, String name, String sql, String defaultSchema, List<String> columns) {
    this(schema, name, sql, defaultSchema, columns, null, null);
  }

  public ViewEntry(String schema, String name, Foreign foreign) {
    this(schema, name, "", schema, List.of(), null, foreign);
  }

  public ViewEntry {
    columns = List.copyOf(columns);
  }

  @Override
  public String noun() {
    return "view";
  }

  public ViewEntry renamed(String newSchema, String newName) {
    return new ViewEntry(newSchema, newName, sql, defaultSchema, columns, partition, foreign);
  }

  /** Its SQL for people to read. Another engine's follows a comment that names the dialect. */
  public String displaySql() {
    return foreign == null
        ? sql
        : foreign.queries().entrySet().stream()
            .map(query -> "/* In the SQL of %s */ %s".formatted(query.getKey(), query.getValue()))
            .collect(Collectors.joining("\n"));
  }

  /** Its SQL, if that is ours. The same text can mean something else to another engine. */
  public String requireSql() {
    if (foreign != null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The view %s is in the SQL of %s, which Anabranch does not run. Query it there, or"
              + " replace it with CREATE OR REPLACE VIEW.",
          displayName(), foreign.dialects());
    }
    return sql;
  }
}

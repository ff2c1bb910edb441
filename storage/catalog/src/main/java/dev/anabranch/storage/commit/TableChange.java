package dev.anabranch.storage.commit;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a commit did to a table. A table whose entry differs from the first parent's, with
 * nothing recorded, counts as {@link Kind#CHANGE}.
 *
 * @param table the table's id
 * @param predicate for an overwrite, the SQL of its range; null means the whole table
 * @param columns the ids that the names in the predicate meant then
 * @param before for a rewrite or a replay, the manifest list that it started from, if any
 * @param after for a rewrite or a replay, the manifest list that it made
 */
public record TableChange(
    String table,
    Kind kind,
    @Nullable String predicate,
    @Nullable Map<String, Integer> columns,
    @Nullable String before,
    @Nullable String after) {

  /** What was done. */
  public enum Kind {
    /** The schema, partitioning, constraints or properties changed. */
    DEFINE,
    APPEND,
    /** Rows were removed, and perhaps others added. */
    CHANGE,
    TRUNCATE,
    OVERWRITE,
    /** The same rows moved to other files. */
    REWRITE,
    /** Rows were written on an older head and then carried over. These are all that it wrote. */
    REPLAY
  }

  public static TableChange of(String table, Kind kind) {
    return new TableChange(table, kind, null, null, null, null);
  }

  public static TableChange overwrite(
      String table, @Nullable String predicate, Map<String, Integer> columns) {
    return new TableChange(
        table,
        Kind.OVERWRITE,
        predicate,
        columns.isEmpty() ? null : Map.copyOf(columns),
        null,
        null);
  }

  /** A rewrite or a replay. */
  public static TableChange between(
      String table, Kind kind, @Nullable String before, @Nullable String after) {
    return new TableChange(table, kind, null, null, before, after);
  }
}

package dev.anabranch.storage.commit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a commit did to a table. A table whose entry differs from the first parent's, with
 * nothing recorded, counts as {@link Kind#CHANGE}.
 *
 * @param table the table's id
 * @param predicate for an overwrite, the SQL of its range; null means the whole table
 * @param columns the ids that the names in the predicate meant then
 * @param zone the time zone in which the predicate was meant, if that matters
 * @param implied true for an overwrite that a {@code DELETE} began. It stands in the way of another
 *     writer only within its range.
 * @param matchedOn for what a {@code MERGE INTO} wrote, the ids of the columns that it matched on
 * @param before for a rewrite, a replay or a {@code MERGE INTO}, the manifest list that it started
 *     from, if any
 * @param after for those, the manifest list that it made
 */
public record TableChange(
    String table,
    Kind kind,
    @Nullable String predicate,
    @Nullable Map<String, Integer> columns,
    @Nullable String zone,
    @Nullable Boolean implied,
    @Nullable List<Integer> matchedOn,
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
    return between(table, kind, null, null);
  }

  public static TableChange overwriteOfAll(String table) {
    return of(table, Kind.OVERWRITE);
  }

  public static TableChange overwrite(
      String table, String predicate, Map<String, Integer> columns, @Nullable String zone) {
    Map<String, Integer> named = columns.isEmpty() ? null : Map.copyOf(columns);
    return new TableChange(table, Kind.OVERWRITE, predicate, named, zone, null, null, null, null);
  }

  /** A rewrite or a replay. */
  public static TableChange between(
      String table, Kind kind, @Nullable String before, @Nullable String after) {
    return new TableChange(table, kind, null, null, null, null, null, before, after);
  }

  /** This overwrite, as begun by a {@code DELETE}. */
  public TableChange asImplied() {
    return new TableChange(table, kind, predicate, columns, zone, true, null, null, null);
  }

  public boolean wasImplied() {
    return Boolean.TRUE.equals(implied);
  }

  /** This write, as made by a {@code MERGE INTO} between two manifest lists. */
  public TableChange asUpsert(List<Integer> key, @Nullable String from, @Nullable String to) {
    return new TableChange(table, kind, null, null, null, null, List.copyOf(key), from, to);
  }

  /** Both as one, if this is a {@code MERGE INTO} that the next one carries on from. */
  public Optional<TableChange> followedBy(TableChange next) {
    if (matchedOn == null
        || !matchedOn.equals(next.matchedOn)
        || !table.equals(next.table)
        || !Objects.equals(after, next.before)) {
      return Optional.empty();
    }
    return Optional.of((kind == Kind.CHANGE ? this : next).asUpsert(matchedOn, before, next.after));
  }
}

package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.anabranch.storage.metadata.ContentsPointer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a commit did to a table. Merges need this because the rows alone do not show the
 * intent. If a table's entry differs from the first parent's and nothing is recorded, that counts
 * as {@link Kind#CHANGE}.
 *
 * @param table the table's id
 * @param predicate for an overwrite, the SQL of its range; null means the whole table. Once it is
 *     committed, it names a {@link StoredPredicate}.
 * @param columns the field id of each column name in the predicate, at the time of the write
 * @param zone the time zone in which the predicate was evaluated, if that matters
 * @param implied true for an overwrite that was inferred from a {@code DELETE}. It conflicts with a
 *     concurrent writer only within its range.
 * @param matchedOn for a {@code MERGE INTO}, the field ids of the columns that it matched on
 * @param before for a rewrite, a replay or a {@code MERGE INTO}, the contents that it started from,
 *     if any
 * @param after for those, the contents that it produced
 * @param computed the field ids of the numeric columns whose new values depend on their old ones
 */
public record TableChange(
    String table,
    Kind kind,
    @Nullable String predicate,
    @Nullable Map<String, Integer> columns,
    @Nullable String zone,
    @Nullable Boolean implied,
    @Nullable List<Integer> matchedOn,
    @Nullable ContentsPointer before,
    @Nullable ContentsPointer after,
    @Nullable List<Integer> computed) {
  public TableChange {
    before = ContentsPointer.EMPTY.equals(before) ? null : before;
    after = ContentsPointer.EMPTY.equals(after) ? null : after;
  }

  /** What was done. */
  public enum Kind {
    /** The schema, partitioning, constraints or properties changed. */
    DEFINE,
    APPEND,
    /** Rows were removed, and perhaps others added. */
    CHANGE,
    /**
     * Says of the commit's updates that they {@code computed} some columns from their own values.
     */
    COMPUTE,
    TRUNCATE,
    OVERWRITE,
    /** The table was given the rows of another commit, by {@code ROLLBACK TABLE}. */
    RESTORE,
    /** The same rows moved to other files, as in a compaction. */
    REWRITE,
    /**
     * A transaction was rebased onto a newer head. The rows that it wrote are exactly the
     * difference between {@code before} and {@code after}.
     */
    REPLAY,
    /**
     * A merge found that two tables of one name were the same, and names both. From then on,
     * neither counts as a rebuild of the other.
     */
    JOIN
  }

  public static TableChange of(String table, Kind kind) {
    return between(table, kind, ContentsPointer.EMPTY, ContentsPointer.EMPTY);
  }

  public static TableChange overwriteOfAll(String table) {
    return of(table, Kind.OVERWRITE);
  }

  public static TableChange overwrite(
      String table, String predicate, Map<String, Integer> columns, @Nullable String zone) {
    Map<String, Integer> named = columns.isEmpty() ? null : Map.copyOf(columns);
    return new TableChange(
        table, Kind.OVERWRITE, predicate, named, zone, null, null, null, null, null);
  }

  /** An update that computed these columns from their own values, or tested those first. */
  public static TableChange computing(String table, List<Integer> fieldIds) {
    return new TableChange(
        table, Kind.COMPUTE, null, null, null, null, null, null, null, List.copyOf(fieldIds));
  }

  /** A rewrite or a replay. */
  public static TableChange between(
      String table, Kind kind, ContentsPointer before, ContentsPointer after) {
    return new TableChange(table, kind, null, null, null, null, null, before, after, null);
  }

  public ContentsPointer start() {
    return before == null ? ContentsPointer.EMPTY : before;
  }

  public ContentsPointer end() {
    return after == null ? ContentsPointer.EMPTY : after;
  }

  /** This overwrite, with another range. */
  public TableChange withRange(
      @Nullable String sql, @Nullable Map<String, Integer> named, @Nullable String timeZone) {
    return new TableChange(table, kind, sql, named, timeZone, implied, null, null, null, null);
  }

  /** This overwrite, marked as inferred from a {@code DELETE}. */
  public TableChange asImplied() {
    return new TableChange(table, kind, predicate, columns, zone, true, null, null, null, null);
  }

  /** Whether it conflicts with every concurrent write to its table. */
  @JsonIgnore
  public boolean isExclusive() {
    return (kind == Kind.DEFINE || kind == Kind.TRUNCATE || kind == Kind.OVERWRITE)
        && !wasImplied();
  }

  public boolean wasImplied() {
    return Boolean.TRUE.equals(implied);
  }

  /** This write, as made by a {@code MERGE INTO} between two states. */
  public TableChange asUpsert(List<Integer> key, ContentsPointer from, ContentsPointer to) {
    return new TableChange(table, kind, null, null, null, null, List.copyOf(key), from, to, null);
  }

  /** Combines this change and the next, if they are consecutive {@code MERGE INTO}s on one key. */
  public Optional<TableChange> followedBy(TableChange next) {
    if (matchedOn == null
        || !matchedOn.equals(next.matchedOn)
        || !table.equals(next.table)
        || !Objects.equals(after, next.before)) {
      return Optional.empty();
    }
    return Optional.of(
        (kind == Kind.CHANGE ? this : next).asUpsert(matchedOn, start(), next.end()));
  }
}

package dev.anabranch.sqllogic.rowhistory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The table's rows at one commit, as a plain query gave them. A row maps the names of its columns
 * that are not null to their values.
 *
 * @param name null in the middle of a rebuild, where the rows are still those from before it
 * @param shown the parents that a log shows
 */
record Snapshot(
    String hash,
    List<Snapshot> parents,
    List<Snapshot> shown,
    @Nullable String name,
    boolean keyed,
    Set<String> columns,
    List<Map<String, String>> rows) {

  static Map<String, String> cut(Map<String, String> row, Set<String> columns) {
    Map<String, String> kept = new TreeMap<>(row);
    kept.keySet().retainAll(columns);
    return kept;
  }

  List<Map<String, String>> rowsIn(Set<String> some) {
    return rows.stream().map(row -> cut(row, some)).toList();
  }

  @Nullable Map<String, String> row(String id, Set<String> some) {
    return rowsIn(some).stream().filter(row -> id.equals(row.get("id"))).findAny().orElse(null);
  }

  /** Itself among them. */
  Set<Snapshot> ancestors() {
    Set<Snapshot> all = new LinkedHashSet<>();
    Deque<Snapshot> next = new ArrayDeque<>(List.of(this));
    while (!next.isEmpty()) {
      Snapshot one = next.pop();
      if (all.add(one)) {
        next.addAll(one.parents);
      }
    }
    return all;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Snapshot that && hash.equals(that.hash);
  }

  @Override
  public int hashCode() {
    return hash.hashCode();
  }

  @Override
  public String toString() {
    return hash.substring(0, 8) + rows;
  }
}

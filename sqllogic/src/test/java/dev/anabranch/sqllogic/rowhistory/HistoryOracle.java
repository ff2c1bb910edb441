package dev.anabranch.sqllogic.rowhistory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the history functions must say, worked out row by row from whole snapshots. */
final class HistoryOracle {
  private HistoryOracle() {}

  /** The commits that may be blamed: several only for equal rows, or a change made twice. */
  static Set<String> blame(Snapshot head, Map<String, String> row) {
    return blame(head, row, head.columns(), true);
  }

  private static Set<String> blame(
      Snapshot at, Map<String, String> row, Set<String> visible, boolean onFirstParents) {
    Set<String> commits = new HashSet<>();
    int copies = Collections.frequency(at.rows(), row);
    int inherited = 0;
    for (Snapshot parent : at.shown()) {
      if (inherited >= copies && onFirstParents) {
        break;
      }
      inherited += Collections.frequency(parent.rowsIn(at.columns()), row);
      boolean first = onFirstParents && parent.equals(at.shown().get(0));
      parent.rows().stream()
          .distinct()
          .filter(old -> Snapshot.cut(old, at.columns()).equals(row))
          .forEach(old -> commits.addAll(blame(parent, old, visible, first)));
    }
    if (inherited < copies) {
      commits.add(at.hash());
      // A merge need not be blamed for a column that is gone by now.
      for (Snapshot source : at.shown().stream().skip(1).toList()) {
        source.rows().stream()
            .filter(old -> Snapshot.cut(old, visible).equals(Snapshot.cut(row, visible)))
            .forEach(old -> commits.addAll(blame(source, old, visible, false)));
      }
    }
    return commits;
  }

  /**
   * The commits that change the row with this key, in order. Null where a criss-cross merge leaves
   * that open.
   *
   * @param cancelled whether to list a source's changes that left the row as it was
   */
  static @Nullable List<String> changes(
      Snapshot from, Snapshot to, String id, Set<String> columns, boolean cancelled) {
    if (from.equals(to)) {
      return new ArrayList<>();
    }
    Snapshot parent =
        to.parents().stream()
            .filter(one -> one.ancestors().contains(from))
            .findFirst()
            .orElseThrow();
    List<String> all = changes(from, parent, id, columns, cancelled);
    Snapshot source = to.shown().stream().filter(one -> !one.equals(parent)).findAny().orElse(null);
    if (all == null) {
      return null;
    }
    boolean changed = !Objects.equals(parent.row(id, columns), to.row(id, columns));
    if (source != null && (changed || cancelled)) {
      List<Snapshot> bases = bases(parent, source);
      if (bases.size() > 1) {
        return null;
      }
      if (Objects.equals(bases.get(0).row(id, columns), parent.row(id, columns))
          && Objects.equals(source.row(id, columns), to.row(id, columns))) {
        List<String> brought = changes(bases.get(0), source, id, columns, cancelled);
        return brought == null
            ? null
            : Stream.concat(all.stream(), brought.stream()).collect(Collectors.toList());
      }
    }
    if (changed) {
      all.add(to.hash());
    }
    return all;
  }

  private static List<Snapshot> bases(Snapshot left, Snapshot right) {
    Set<Snapshot> common = left.ancestors();
    common.retainAll(right.ancestors());
    List<Snapshot> older = common.stream().flatMap(one -> one.parents().stream()).toList();
    return common.stream().filter(one -> !older.contains(one)).toList();
  }
}

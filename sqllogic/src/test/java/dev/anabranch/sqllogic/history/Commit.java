package dev.anabranch.sqllogic.history;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A state of the model's catalog, and how it came about. Commits are equal only to themselves. */
final class Commit {
  /** The rows of one table that an {@code INSERT OVERWRITE} replaced. */
  record Overwrite(int table, Predicate<Row> range) {}

  final Map<Integer, Table> tables;
  final List<Commit> parents;

  /** The commit that it was picked from, or null. */
  final Commit origin;

  final boolean isRevert;

  final Overwrite overwrite;

  /** Itself and all that it descends from. */
  final Set<Commit> ancestry = new LinkedHashSet<>();

  Commit(Map<Integer, Table> tables, List<Commit> parents) {
    this(tables, parents, null, false, null);
  }

  Commit(
      Map<Integer, Table> tables,
      List<Commit> parents,
      Commit origin,
      boolean isRevert,
      Overwrite overwrite) {
    this.isRevert = isRevert;
    this.tables = tables;
    this.parents = parents;
    this.origin = origin;
    this.overwrite = overwrite;
    parents.forEach(parent -> ancestry.addAll(parent.ancestry));
    ancestry.add(this);
  }

  Commit parent() {
    return parents.get(0);
  }

  /** The common ancestors that no other common ancestor descends from. */
  List<Commit> basesWith(Commit other) {
    List<Commit> common = ancestry.stream().filter(other.ancestry::contains).toList();
    List<Commit> best = new ArrayList<>(common);
    common.forEach(commit -> best.removeAll(commit.parents));
    return best;
  }

  List<Commit> notIn(Commit other) {
    return ancestry.stream().filter(commit -> !other.ancestry.contains(commit)).toList();
  }

  /** Whether this commit wrote to the table, even to no effect. */
  boolean wrote(int table) {
    Table after = tables.get(table);
    Table before = parents.isEmpty() ? null : parent().tables.get(table);
    return after != null && (before == null || before.stamp() != after.stamp());
  }

  boolean addedRowsTo(int table) {
    Table after = tables.get(table);
    Table before = parents.isEmpty() ? null : parent().tables.get(table);
    return after != null
        && before != null
        && after.columns().equals(before.columns())
        && !Bags.minus(after.rows(), before.rows()).isEmpty();
  }
}

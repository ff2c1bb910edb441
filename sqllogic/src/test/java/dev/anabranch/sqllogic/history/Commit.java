package dev.anabranch.sqllogic.history;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A state of the model's catalog, and how it came about. Commits are equal only to themselves. */
final class Commit {
  final Map<Integer, Table> tables;
  final List<Commit> parents;

  /** The commit that it was picked from, or null. */
  final Commit origin;

  /** The commit that it undoes, or null. */
  final Commit undone;

  final boolean isRevert;

  final Claim claim;

  /** Whether a vacuum has run since it was made, and so may have taken the rows that it wrote. */
  boolean predatesVacuum;

  /** Whether it has travelled since then, perhaps without the predicate of its overwrite. */
  boolean rangeMayBeLost;

  /**
   * Whether it rebuilt a table and changed nothing, so that a merge may have dropped the rebuild.
   */
  boolean rebuildsInVain;

  /** Itself and all that it descends from. */
  final Set<Commit> ancestry = new LinkedHashSet<>();

  Commit(Map<Integer, Table> tables, List<Commit> parents) {
    this(tables, parents, null, null, null);
  }

  Commit(
      Map<Integer, Table> tables, List<Commit> parents, Commit origin, Commit undone, Claim claim) {
    this.undone = undone;
    this.isRevert = undone != null;
    this.tables = tables;
    this.parents = parents;
    this.origin = origin;
    this.claim = claim;
    parents.forEach(parent -> ancestry.addAll(parent.ancestry));
    ancestry.add(this);
  }

  /** The commit that it repeats, through any number of picks, or else itself. */
  Commit original() {
    return origin == null ? this : origin.original();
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

  /** Whether it added a row of this sort. */
  boolean addedRowsTo(int table, Predicate<Row> wanted) {
    Table after = tables.get(table);
    Table before = parents.isEmpty() ? null : parent().tables.get(table);
    return after != null
        && before != null
        && after.columns().equals(before.columns())
        && Bags.minus(after.rows(), before.rows()).stream().anyMatch(wanted);
  }
}

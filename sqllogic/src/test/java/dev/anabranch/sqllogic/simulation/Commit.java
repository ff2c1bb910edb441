package dev.anabranch.sqllogic.simulation;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A commit of the model, under the hash that the product gave it. */
final class Commit {
  final String hash;
  final Rows rows;
  final List<Commit> parents;
  private final int generation;

  Commit(String hash, Rows rows, List<Commit> parents) {
    this.hash = hash;
    this.rows = rows;
    this.parents = parents;
    this.generation = 1 + parents.stream().mapToInt(parent -> parent.generation).max().orElse(0);
  }

  /** It is among them itself. */
  Set<Commit> ancestors() {
    Set<Commit> found = new HashSet<>();
    for (Deque<Commit> open = new ArrayDeque<>(List.of(this)); !open.isEmpty(); ) {
      Commit commit = open.pop();
      if (found.add(commit)) {
        open.addAll(commit.parents);
      }
    }
    return found;
  }

  /** There is only one, since branches start from {@code main} and merge only into it. */
  Commit baseWith(Commit other) {
    return ancestors().stream()
        .filter(other.ancestors()::contains)
        .max(Comparator.comparingInt(commit -> commit.generation))
        .orElseThrow();
  }
}

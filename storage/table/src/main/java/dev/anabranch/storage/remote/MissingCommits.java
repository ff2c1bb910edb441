package dev.anabranch.storage.remote;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The commits that one warehouse has and another lacks.
 *
 * @param commits parents before children
 * @param boundary the wanted commits, and the parents of missing ones, that the target has
 */
record MissingCommits(List<Commit> commits, Set<Hash> boundary) {
  /**
   * Walks back from both sets by descending generation, as a search for merge bases does, so that
   * it reads only as far as the histories differ.
   *
   * @param held commits that the target has, whose ancestors {@code holder} can read
   */
  static MissingCommits between(
      Collection<Commit> wanted,
      VersionStore source,
      Collection<Commit> held,
      VersionStore holder) {
    TreeSet<Commit> wants = new TreeSet<>(History.BY_GENERATION);
    TreeSet<Commit> haves = new TreeSet<>(History.BY_GENERATION);
    wants.addAll(wanted);
    haves.addAll(held);
    Deque<Commit> missing = new ArrayDeque<>();
    Set<Hash> boundary = new HashSet<>();
    while (!wants.isEmpty()) {
      Commit next = requireNonNull(wants.pollLast());
      while (!haves.contains(next)
          && !haves.isEmpty()
          && haves.last().generation() > next.generation()) {
        requireNonNull(haves.pollLast())
            .parents()
            .forEach(parent -> haves.add(holder.commitOf(parent)));
      }
      if (haves.contains(next)) {
        boundary.add(next.hash());
      } else {
        missing.addFirst(next);
        wants.addAll(parentsOf(next, source));
      }
    }
    return new MissingCommits(List.copyOf(missing), boundary);
  }

  /** Every later walk relies on generations. */
  private static List<Commit> parentsOf(Commit commit, VersionStore source) {
    List<Commit> parents = commit.parents().stream().map(source::commitOf).toList();
    long highest = parents.stream().mapToLong(Commit::generation).max().orElse(-1);
    if (commit.generation() != highest + 1) {
      throw SqlState.DAMAGED_FILE.error(
          "The commit %s is damaged: its generation does not follow its parents'.", commit.hash());
    }
    return parents;
  }

  /** Less those that the target has without any ref reaching them, as after a cut transfer. */
  MissingCommits lessThoseIn(VersionStore target) {
    Set<Hash> absent = new HashSet<>();
    Set<Hash> present = new HashSet<>(boundary);
    for (Commit commit : commits) {
      // Parents are stored first, so few commits need the search.
      if (commit.parents().stream().anyMatch(absent::contains)
          || target.findCommit(commit.hash().hex()).isEmpty()) {
        absent.add(commit.hash());
      } else {
        present.add(commit.hash());
      }
    }
    return new MissingCommits(
        commits.stream().filter(commit -> absent.contains(commit.hash())).toList(), present);
  }
}

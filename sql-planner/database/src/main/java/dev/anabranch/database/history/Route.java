package dev.anabranch.database.history;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way back through the commits: along first parents, except at the {@code detours}.
 *
 * @param end the ancestor at which it stops; null to go on to the first commit
 * @param detours the merges at which it takes the second parent
 */
record Route(@Nullable Hash end, Set<Hash> detours) {
  static final Route WHOLE = new Route(null, Set.of());

  private record Visit(Hash commit, Iterator<Hash> untried) {}

  /** Takes a second parent only where the first does not lead there. Empty if nothing does. */
  static Optional<Route> between(Commit head, Commit end, VersionStore versions) {
    Deque<Visit> merges = new ArrayDeque<>();
    Set<Hash> seen = new HashSet<>();
    for (Commit at = head; !at.equals(end); ) {
      List<Hash> parents = at.parents();
      if (at.generation() > end.generation() && !parents.isEmpty() && seen.add(at.hash())) {
        if (parents.size() > 1) {
          merges.push(new Visit(at.hash(), parents.subList(1, 2).iterator()));
        }
        at = versions.commitOf(farthest(at, end));
        continue;
      }
      while (!merges.isEmpty() && !merges.getFirst().untried().hasNext()) {
        merges.pop();
      }
      if (merges.isEmpty()) {
        return Optional.empty();
      }
      at = versions.commitOf(merges.getFirst().untried().next());
    }
    return Optional.of(
        new Route(
            end.hash(),
            merges.stream()
                .filter(merge -> !merge.untried().hasNext())
                .map(Visit::commit)
                .collect(Collectors.toSet())));
  }

  /** The farthest ancestor that is reached without passing a merge, or the end. */
  private static Hash farthest(Commit commit, Commit end) {
    long most = Math.min(commit.linearSteps(), commit.generation() - end.generation());
    return commit.skips().stream()
        .filter(skip -> skip.steps() <= Math.max(1, most))
        .findFirst()
        .orElseThrow()
        .target();
  }

  /** This route, entered from a merge through the given parent. */
  Route from(Commit merge, Hash parent) {
    Set<Hash> all = new HashSet<>(detours);
    if (!parent.equals(merge.parents().get(0))) {
      all.add(merge.hash());
    }
    return new Route(end, all);
  }

  /** Null where the route stops. */
  @Nullable Hash before(Commit commit) {
    return commit.hash().equals(end) || commit.parents().isEmpty()
        ? null
        : commit.parents().get(detours.contains(commit.hash()) ? 1 : 0);
  }
}

package dev.anabranch.database.history.trail;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way back through the commits: along first parents, except at some merges. */
public final class Route {
  public static final Route WHOLE = new Route(null, List.of());

  private final @Nullable Commit end;
  private final List<Commit> detours;

  /** The generations of the end and the detours, which no skip may pass. */
  private final NavigableMap<Long, Hash> stops = new TreeMap<>();

  private record Visit(Hash commit, Iterator<Hash> untried) {}

  /**
   * @param end the ancestor at which it stops; null to go on to the first commit
   * @param detours the merges at which it takes the second parent
   */
  private Route(@Nullable Commit end, List<Commit> detours) {
    this.end = end;
    this.detours = detours;
    Stream.concat(Stream.ofNullable(end), detours.stream())
        .forEach(stop -> stops.put(stop.generation(), stop.hash()));
  }

  /** Takes a second parent only where the first does not lead there. Empty if nothing does. */
  public static Optional<Route> between(Commit head, Commit end, VersionStore versions) {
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
            end,
            merges.stream()
                .filter(merge -> !merge.untried().hasNext())
                .map(merge -> versions.commitOf(merge.commit()))
                .toList()));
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
    return parent.equals(merge.parents().get(0))
        ? this
        : new Route(end, Stream.concat(detours.stream(), Stream.of(merge)).toList());
  }

  /** The same way, but on to the first commit. */
  Route withoutEnd() {
    return new Route(null, detours);
  }

  public boolean hasEnd() {
    return end != null;
  }

  boolean endsAt(Commit commit) {
    return commit.equals(end);
  }

  /** Null where the route stops. */
  @Nullable Hash before(Commit commit) {
    return endsAt(commit) || commit.parents().isEmpty()
        ? null
        : commit.parents().get(commit.hash().equals(stops.get(commit.generation())) ? 1 : 0);
  }

  /** The commit, or an earlier one of the route since which these catalog keys have not changed. */
  Commit skip(Commit commit, Collection<String> keys, VersionStore versions) {
    long limit = requireNonNullElse(stops.floorKey(commit.generation()), -1L);
    for (Commit at = commit; ; ) {
      Optional<Commit> next =
          at.generation() <= limit
              ? Optional.empty()
              : at.skipsPast(keys).stream()
                  .map(versions::commitOf)
                  .filter(one -> one.generation() >= limit)
                  .findFirst();
      if (next.isEmpty()) {
        return at;
      }
      at = next.get();
    }
  }
}

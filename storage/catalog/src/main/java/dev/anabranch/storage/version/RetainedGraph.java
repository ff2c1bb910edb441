package dev.anabranch.storage.version;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The commits that no vacuum can expire, the heads and their merge bases, with the commits between
 * them left out.
 *
 * @param parents for each of them, the nearest ones that it descends from
 */
public record RetainedGraph(Map<Commit, Set<Commit>> parents) {
  /** A base that has expired already is left out. */
  public static RetainedGraph of(List<Ref> refs, Horizon horizon, VersionStore versions) {
    Set<Commit> heads = refs.stream().map(ref -> versions.commitOf(ref.hash())).collect(toSet());
    Set<Commit> retained = MergeBases.among(heads, versions::commitOf, Cancellation.current());
    retained.removeIf(commit -> !horizon.retains(commit));

    Map<Commit, Set<Commit>> parents = new TreeMap<>(History.BY_GENERATION.reversed());
    // Each commit to visit, and the nearest retained ones that descend from it.
    TreeMap<Commit, Set<Commit>> frontier = new TreeMap<>(History.BY_GENERATION);
    retained.forEach(commit -> frontier.put(commit, new HashSet<>()));
    while (parents.size() < retained.size()) {
      Map.Entry<Commit, Set<Commit>> next = frontier.pollLastEntry();
      Set<Commit> above = next.getValue();
      if (retained.contains(next.getKey())) {
        above.forEach(child -> requireNonNull(parents.get(child)).add(next.getKey()));
        parents.put(next.getKey(), new HashSet<>());
        above = Set.of(next.getKey());
      }
      for (Hash parent : next.getKey().parents()) {
        frontier.computeIfAbsent(versions.commitOf(parent), first -> new HashSet<>()).addAll(above);
      }
    }
    return new RetainedGraph(parents);
  }

  /** Children come before their parents. */
  public Set<Commit> commits() {
    return parents.keySet();
  }

  /** Those that would be left if these were the only heads. */
  public Set<Commit> keptBy(Set<Commit> heads) {
    return MergeBases.over(
        heads, commit -> requireNonNull(parents.get(commit)), Cancellation.current());
  }
}

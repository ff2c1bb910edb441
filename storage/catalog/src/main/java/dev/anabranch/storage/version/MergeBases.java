package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the merge bases of every pair among many commits in one walk, and those of the bases. */
final class MergeBases {
  /** Which of the tips and bases so far reach a commit, and the most that reach any one child. */
  private record Reach(BitSet from, int mostOfOneChild) {
    Reach and(Reach other) {
      BitSet both = (BitSet) from.clone();
      both.or(other.from);
      return new Reach(both, Math.max(mostOfOneChild, other.mostOfOneChild));
    }
  }

  private MergeBases() {}

  /** A commit is a base if two reach it that reach no child of it together. Tips are included. */
  static Set<Commit> among(
      Set<Commit> tips, Function<Hash, Commit> commits, Cancellation cancellation) {
    TreeMap<Commit, Reach> frontier = new TreeMap<>(History.BY_GENERATION);
    tips.forEach(tip -> frontier.put(tip, new Reach(new BitSet(), 0)));
    Set<Commit> found = new HashSet<>();
    while (!frontier.isEmpty()) {
      cancellation.check();
      Map.Entry<Commit, Reach> next = frontier.pollLastEntry();
      BitSet from = next.getValue().from();
      if (tips.contains(next.getKey()) || from.cardinality() > next.getValue().mostOfOneChild()) {
        from = (BitSet) from.clone();
        from.set(found.size());
        found.add(next.getKey());
      }
      if (frontier.isEmpty()) {
        // All lines have met, so everything older is reached by all of them alike.
        break;
      }
      Reach passed = new Reach(from, from.cardinality());
      for (Hash parent : next.getKey().parents()) {
        frontier.merge(commits.apply(parent), passed, Reach::and);
      }
    }
    return found;
  }
}

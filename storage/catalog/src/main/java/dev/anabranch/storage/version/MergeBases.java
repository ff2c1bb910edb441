package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Finds the merge bases (lowest common ancestors) of every pair among many commits, in one walk. It
 * also finds the bases of those bases, which a criss-cross merge needs.
 *
 * <pre>
 *  A---B---C---X     tips: X, Y, Z
 *       \   \
 *        Z   Y
 * </pre>
 *
 * <p>Each tip gets a bit, and bits flow from children to parents, by descending generation. C
 * collects {X, Y}, more than either child has alone, so two histories first meet there: it is a
 * base, and gets a bit of its own. B collects {X, Y, C} and {Z}, so it is a base too. A has only
 * what its one child has, so it is not.
 */
public final class MergeBases {
  /**
   * What a commit has collected from its children.
   *
   * @param from a bit for each tip or base that descends from it
   * @param mostOfOneChild the largest number of those bits that any single child passed on
   */
  private record Reach(BitSet from, int mostOfOneChild) {
    Reach and(Reach other) {
      BitSet both = (BitSet) from.clone();
      both.or(other.from);
      return new Reach(both, Math.max(mostOfOneChild, other.mostOfOneChild));
    }
  }

  private MergeBases() {}

  /** The tips and all their merge bases. */
  public static Set<Commit> among(
      Set<Commit> tips, Function<Hash, Commit> commits, Cancellation cancellation) {
    return over(tips, commit -> commit.parents().stream().map(commits).toList(), cancellation);
  }

  /** The same in any graph of commits. */
  static Set<Commit> over(
      Set<Commit> tips, Function<Commit, Collection<Commit>> parents, Cancellation cancellation) {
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
        // All histories have joined in this commit, so no older one can be a base.
        break;
      }
      Reach passed = new Reach(from, from.cardinality());
      for (Commit parent : parents.apply(next.getKey())) {
        frontier.merge(parent, passed, Reach::and);
      }
    }
    return found;
  }
}

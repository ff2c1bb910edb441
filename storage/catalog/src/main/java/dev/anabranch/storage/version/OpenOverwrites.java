package dev.anabranch.storage.version;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the overwrites whose ranges a merge, a cherry-pick or a revert may still ask for. */
public final class OpenOverwrites {
  private OpenOverwrites() {}

  /** Those with a predicate in the commits that some of these commits have and others lack. */
  public static List<TableChange> among(Collection<Commit> retained, VersionStore versions) {
    Set<Commit> tips = new HashSet<>(retained);
    while (true) {
      Set<Commit> open = aboveJoin(tips, versions);
      // A copy stands for its original, and that of a merge for all that the merge brought.
      Set<Commit> originals = new HashSet<>();
      for (Commit commit : open) {
        commit
            .picked()
            .or(commit::reverted)
            .map(versions::commitOf)
            .filter(original -> !open.contains(original))
            .ifPresent(originals::add);
      }
      if (originals.isEmpty()) {
        return open.stream()
            .flatMap(commit -> commit.changes().stream())
            .filter(change -> change.predicate() != null)
            .toList();
      }
      for (Commit original : originals) {
        tips.add(original);
        original.parents().forEach(parent -> tips.add(versions.commitOf(parent)));
      }
    }
  }

  /** The tips and their ancestors, down to the commit in which all their histories join. */
  private static Set<Commit> aboveJoin(Set<Commit> tips, VersionStore versions) {
    TreeSet<Commit> frontier = new TreeSet<>(History.BY_GENERATION);
    frontier.addAll(tips);
    Set<Commit> above = new HashSet<>();
    while (frontier.size() > 1) {
      Commit next = requireNonNull(frontier.pollLast());
      above.add(next);
      next.parents().forEach(parent -> frontier.add(versions.commitOf(parent)));
    }
    return above;
  }
}

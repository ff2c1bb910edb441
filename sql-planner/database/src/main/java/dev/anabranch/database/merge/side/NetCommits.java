package dev.anabranch.database.merge.side;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The net effect of some commits, as a count for each original commit. A cherry-pick counts as +1
 * of the commit that it copied, and a revert as -1 of the commit that it undid, so a commit and its
 * revert cancel out.
 */
public final class NetCommits {
  private final VersionStore versions;
  private final Map<Commit, Integer> applied = new LinkedHashMap<>();

  private NetCommits(VersionStore versions) {
    this.versions = versions;
  }

  /**
   * The net effect of a stretch of history. Merge commits count for nothing, so {@code commits}
   * must include the commits that they brought in.
   */
  public static NetCommits of(List<Commit> commits, VersionStore versions) {
    NetCommits effects = new NetCommits(versions);
    commits.forEach(commit -> effects.add(commit, 1));
    return effects;
  }

  /** The net effect of cherry-picking ({@code sign} 1) or reverting (-1) one commit. */
  public static NetCommits ofReplaying(Commit commit, int sign, VersionStore versions) {
    NetCommits effects = new NetCommits(versions);
    effects.addReplayed(commit, sign);
    return effects;
  }

  private void add(Commit commit, int sign) {
    if (commit.picked().isPresent()) {
      addReplayed(versions.commitOf(commit.picked().get()), sign);
    } else if (commit.reverted().isPresent()) {
      addReplayed(versions.commitOf(commit.reverted().get()), -sign);
    } else if (commit.parents().size() == 1) {
      applied.merge(commit, sign, Integer::sum);
    }
  }

  private void addReplayed(Commit commit, int sign) {
    if (commit.parents().size() == 1) {
      add(commit, sign);
      return;
    }
    Commit target = versions.commitOf(commit.parents().get(0));
    Commit source = versions.commitOf(commit.parents().get(1));
    new History(versions)
        .diverge(List.of(target), List.of(source))
        .rightOnly()
        .forEach(brought -> add(brought, sign));
  }

  /** How many times each original commit was applied; negative if it was undone. */
  public Map<Commit, Integer> applied() {
    return applied;
  }

  int timesApplied(Commit commit) {
    return applied.getOrDefault(commit, 0);
  }
}

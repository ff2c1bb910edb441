package dev.anabranch.database.merge;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The original commits that some commits amount to. A pick stands for its origin, a revert for its
 * origin undone, and the two cancel out.
 */
final class Effects {
  private final VersionStore versions;
  private final Map<Commit, Integer> applied = new LinkedHashMap<>();

  private Effects(VersionStore versions) {
    this.versions = versions;
  }

  /** Of a part of history that holds whatever its merges brought in. */
  static Effects of(List<Commit> commits, VersionStore versions) {
    Effects effects = new Effects(versions);
    commits.forEach(commit -> effects.add(commit, 1));
    return effects;
  }

  /** Of picking (1) or reverting (-1) a commit. */
  static Effects ofReplaying(Commit commit, int sign, VersionStore versions) {
    Effects effects = new Effects(versions);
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

  /** Each commit, and how often it was applied: less than zero if it was undone. */
  Map<Commit, Integer> applied() {
    return applied;
  }

  int timesApplied(Commit commit) {
    return applied.getOrDefault(commit, 0);
  }
}

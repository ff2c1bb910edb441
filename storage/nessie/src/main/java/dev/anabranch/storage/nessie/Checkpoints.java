package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stores the states of a few of other programs' commits, so that a new connection need not go back
 * to the driver's last one. Their hashes choose them, so a reader knows where to look. Any may be
 * missing.
 */
final class Checkpoints {
  private static final int ONE_COMMIT_IN = 64;
  private static final int ONE_MERGE_IN = 8;

  private final CommitStore commits;
  private final Map<Hash, Optional<Commit>> looked = new ConcurrentHashMap<>();

  Checkpoints(CommitStore commits) {
    this.commits = commits;
  }

  static boolean isOne(Hash commit, List<Hash> parents) {
    int lot = Integer.parseInt(commit.hex().substring(0, 2), 16);
    return lot % (parents.size() > 1 ? ONE_MERGE_IN : ONE_COMMIT_IN) == 0;
  }

  /** The answer for a commit never changes while the connection lasts. */
  Optional<Commit> find(Hash commit, List<Hash> parents) {
    if (!isOne(commit, parents)) {
      return Optional.empty();
    }
    return looked.computeIfAbsent(
        commit,
        key -> commits.findAlias(commit).filter(stored -> stored.parents().equals(parents)));
  }

  void save(Commit commit, Commit firstParent, CommitDraft draft) {
    try {
      commits.alias(commit.hash(), commits.write(firstParent, draft, commit.author()));
    } catch (AnabranchException ignored) {
      // One who may not write still reads the right state, only later.
    }
  }
}

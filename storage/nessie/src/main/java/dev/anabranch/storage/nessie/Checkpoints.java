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
 * Stores the catalog state at a sample of other programs' commits, so that a new connection need
 * not replay history from the driver's last commit. The sample is chosen by hash, so a reader knows
 * which commits to look up. A checkpoint is only a cache, and may be missing.
 */
final class Checkpoints {
  private static final int ONE_COMMIT_IN = 64;
  private static final int ONE_MERGE_IN = 8;

  private final CommitStore commits;
  private final Map<Hash, Optional<Commit>> looked = new ConcurrentHashMap<>();

  Checkpoints(CommitStore commits) {
    this.commits = commits;
  }

  static boolean isDue(Hash commit, List<Hash> parents) {
    int hashByte = Integer.parseInt(commit.hex().substring(0, 2), 16);
    return hashByte % (parents.size() > 1 ? ONE_MERGE_IN : ONE_COMMIT_IN) == 0;
  }

  /** A miss is cached too, so that a commit never turns from foreign to stored under a reader. */
  Optional<Commit> find(Hash commit, List<Hash> parents) {
    if (!isDue(commit, parents)) {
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
      // Without write access the state is still derived correctly, only more slowly.
    }
  }
}

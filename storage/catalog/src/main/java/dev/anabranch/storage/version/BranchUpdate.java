package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import java.util.Map;
import java.util.Optional;

/** A change that {@link VersionStore#commit} puts on a branch, wherever its head has moved to. */
public interface BranchUpdate {
  /** May take long. Runs on the caller's thread, with no lock held that a short commit needs. */
  CommitDraft prepare(Commit head);

  /**
   * Must be quick, and must not commit anything. Runs in the commit queue, perhaps on another
   * thread while the caller waits, whenever the head is not the one last prepared for, and also
   * before the first {@link #prepare}. The head may be a commit that waits in the same record, and
   * that never lands.
   *
   * @return empty to have {@link #prepare} called, as an exception also does
   */
  default Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
    return Optional.empty();
  }

  /**
   * Other refs, and the hashes that they must still have in the very state that the commit follows.
   * If one has moved, {@link #prepare} is called again.
   */
  default Map<String, Hash> readRefs() {
    return Map.of();
  }
}

package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A warehouse's refs and commits. Every call sees the latest state, and each change is atomic. */
public interface VersionStore {
  /** All branches and tags, by name. */
  List<Ref> refs();

  Optional<Ref> findRef(String name);

  /** Whether there was such a ref at the last look. This asks the store nothing new. */
  default boolean hasSeenRef(String name) {
    return false;
  }

  /** The branch or tag, or an error that suggests a near name. */
  default Ref ref(String name) {
    return findRef(name).orElseThrow(() -> unknownRef(name));
  }

  default AnabranchException unknownRef(String name) {
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no branch or tag named '%s'.%s SHOW BRANCHES and SHOW TAGS list them.",
        name, Suggestions.didYouMean(name, refs().stream().map(Ref::name).toList()));
  }

  /** Creates the ref, or returns false if its name is taken. */
  boolean createRef(Ref ref);

  /** Moves the ref, or returns false if it is no longer as expected. */
  boolean assignRef(Ref expected, Hash target);

  /** Drops the ref, or returns false if it is no longer as expected. */
  boolean dropRef(Ref expected);

  /** Whether other engines commit past the log, and so may give one field id to two columns. */
  default boolean idsMayClash() {
    return false;
  }

  /** If not, {@link #reflog} and {@link #expire} are refused. */
  default boolean keepsReflog() {
    return true;
  }

  /** Every change of a ref, newest first, each read when it is needed. */
  Stream<RefChange> reflog();

  /** Every walk through history comes by here, so it heeds the current {@link Cancellation}. */
  Commit commitOf(Hash hash);

  /** The commit that 8 or more hex digits name; empty for any other text. */
  Optional<Commit> findCommit(String hashPrefix);

  /** What is made from it counts as begun now. An expired commit has a state too, but no rows. */
  CatalogState stateOf(Commit commit);

  /** The horizon as of the last look at a ref. This asks the store nothing new. */
  Horizon horizon();

  Horizon latestHorizon();

  /** What the latest horizon retains. */
  Retention retention(Cancellation cancellation);

  /**
   * Gives up the commits that no ref has been at for so long, unless a merge may need them. Once
   * this returns, files that the result does not reach may be deleted; after a dry run, none.
   */
  Retention expire(Duration retain, boolean dryRun, Cancellation cancellation);

  /**
   * Asks {@code change} for the successor of the branch's head, and asks again if the branch moves
   * before that lands. Other threads of this JVM that commit to the branch wait meanwhile, so long
   * work belongs before the call. A state that a vacuum has overtaken is refused: see {@link
   * Horizon#requireWhole}.
   *
   * @return the new commit; empty if the draft merges nothing and leaves the state as it was
   */
  Optional<Commit> commit(
      String branch, Cancellation cancellation, Function<Commit, CommitDraft> change);
}

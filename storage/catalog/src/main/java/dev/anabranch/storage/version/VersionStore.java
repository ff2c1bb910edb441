package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A warehouse's refs and commits. Every call sees the latest state, and each change is atomic. */
public interface VersionStore {
  /** All branches and tags, by name. */
  List<Ref> refs();

  Optional<Ref> findRef(String name);

  /** Whether the ref existed when refs were last read. This makes no request. */
  default boolean hasSeenRef(String name) {
    return false;
  }

  /** The branch or tag, or an error that suggests a near name. */
  default Ref ref(String name) {
    return findRef(name).orElseThrow(() -> unknownRef(name));
  }

  default AnabranchException unknownRef(String name) {
    return unknownRef(name, refs());
  }

  static AnabranchException unknownRef(String name, List<Ref> refs) {
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no branch or tag named '%s'.%s SHOW BRANCHES and SHOW TAGS list them.",
        name, Suggestions.didYouMean(name, refs.stream().map(Ref::name).toList()));
  }

  /** Creates the ref, or returns false if its name is taken. */
  boolean createRef(Ref ref);

  /** Moves the ref, or returns false if it is no longer as expected. */
  boolean assignRef(Ref expected, Hash target);

  /**
   * When the ref last moved other than by a commit of its own, as of the last time that refs were
   * read. Before then, its history does not tell what it held.
   */
  default Optional<Instant> assignedAt(String name) {
    return Optional.empty();
  }

  /** Drops the ref, or returns false if it is no longer as expected. */
  boolean dropRef(Ref expected);

  /** Protects the branch, or ends that. Returns false if it already was so. */
  boolean protect(String branch, boolean on);

  /**
   * Refuses a write to a protected branch before any work is spent on it; {@link #commit} has the
   * last word. For another branch it makes no request.
   */
  default void requireUnprotected(String branch) {}

  /** Drops the branches that {@linkplain Ref#hasExpired have expired}, and returns their names. */
  default List<String> dropExpired(Cancellation cancellation) {
    return List.of();
  }

  /**
   * Whether other engines commit without going through our log, as on Nessie, so that one field id
   * may mean different columns on two branches.
   */
  default boolean idsMayClash() {
    return false;
  }

  /** What every warehouse begins with, and so the base of histories that share no commit. */
  default CatalogState firstState() {
    throw SqlState.NOT_SUPPORTED.error("The two histories have no commit in common.");
  }

  /** Whether it holds work of other warehouses, which drew their ids from other counters. */
  default boolean hasReceived() {
    return false;
  }

  /** If not, {@link #reflog} and {@link #expire} are refused. */
  default boolean keepsReflog() {
    return true;
  }

  /** Every change of a ref, newest first, each read when it is needed. */
  Stream<RefChange> reflog();

  /** Reads a commit. Every history walk calls this, so it checks for {@link Cancellation}. */
  Commit commitOf(Hash hash);

  /** The commit that 8 or more hex digits name; empty for any other text. */
  Optional<Commit> findCommit(String hashPrefix);

  /**
   * The commit's catalog, for work that begins now. An expired commit still has its catalog, though
   * its rows cannot be read.
   */
  CatalogState stateOf(Commit commit);

  /**
   * A commit's change with the text of its predicate. If that is gone, the range is the whole
   * table.
   */
  default TableChange withPredicate(TableChange change) {
    return change;
  }

  /** The horizon as of the last time that refs were read. This makes no request. */
  Horizon horizon();

  Horizon latestHorizon();

  /** What the latest horizon retains. */
  Retention retention(Cancellation cancellation);

  /**
   * Expires the commits that have not been a ref's head within {@code retain}, except merge bases.
   * Once this returns, files unreachable from the result may be deleted. A dry run computes the
   * same result but expires nothing, so nothing may be deleted after it.
   */
  Retention expire(Duration retain, boolean dryRun, Cancellation cancellation);

  /**
   * Commits the draft that {@code update} makes from the branch's head, and asks again if the
   * branch moves first. Once its {@code prepare} has lost a few races in a row, the branch's other
   * writers are held back while it runs. A state whose files a vacuum may have deleted is refused:
   * see {@link Horizon#requireFilesRetained}.
   *
   * @return the new commit; empty if the draft merges nothing and leaves the state as it was
   */
  Optional<Commit> commit(String branch, Cancellation cancellation, BranchUpdate update);
}

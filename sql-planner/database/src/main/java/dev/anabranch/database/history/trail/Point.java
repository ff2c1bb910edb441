package dev.anabranch.database.history.trail;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A state of the catalog on a route.
 *
 * @param uncommitted whether it is a transaction's own state, which follows {@code commit}
 */
public record Point(Commit commit, CatalogState state, boolean uncommitted) {

  public static Point of(Commit commit, VersionStore versions) {
    return new Point(commit, versions.stateOf(commit), false);
  }

  /** Null where the route stops. */
  @Nullable Point before(Route route, VersionStore versions) {
    Hash parent = uncommitted ? commit.hash() : route.before(commit);
    return parent == null ? null : of(versions.commitOf(parent), versions);
  }

  /** This point, or an earlier one that has had the same entries under these keys ever since. */
  Point skip(Route route, Collection<String> keys, VersionStore versions) {
    Commit earlier = uncommitted ? commit : route.skip(commit, keys, versions);
    return earlier.equals(commit) ? this : of(earlier, versions);
  }

  Authorship authorship() {
    return uncommitted ? Authorship.UNCOMMITTED : Authorship.of(commit);
  }

  /** Whether all that it did to the table was to move rows to other files. */
  boolean onlyRewrote(TableEntry table) {
    // A merge, a pick or a revert may take another commit's table whole, and record nothing.
    if (uncommitted
        || commit.parents().size() != 1
        || commit.picked().isPresent()
        || commit.reverted().isPresent()) {
      return false;
    }
    return commit.changes().stream()
        .filter(change -> change.table().equals(table.id()))
        .map(TableChange::kind)
        .distinct()
        .toList()
        .equals(List.of(TableChange.Kind.REWRITE));
  }

  @Nullable TableEntry tableAt(String key) {
    return state.entry(key).orElse(null) instanceof TableEntry table ? table : null;
  }

  /** The version that the parent has of one of this point's tables, under any name. */
  @Nullable TableEntry versionIn(Point parent, TableEntry table) {
    TableEntry namesake = parent.tableAt(table.key());
    return namesake != null && namesake.id().equals(table.id())
        ? namesake
        : displacedIn(parent, table.id());
  }

  /** The parent's table with this id, if this point has renamed, changed or dropped it. */
  @Nullable TableEntry displacedIn(Point parent, String id) {
    for (Trie.Difference<CatalogEntry> difference : parent.state.diff(state)) {
      if (difference.before() instanceof TableEntry table && table.id().equals(id)) {
        return table;
      }
    }
    return null;
  }
}

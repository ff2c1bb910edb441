package dev.anabranch.database.history.trail;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose history a table continues when it takes a name, which may be commits after another
 * table gave that name up.
 *
 * <pre>
 * 1  CREATE TABLE t_new AS ...
 * 2  RENAME t TO t_old
 * 3  RENAME t_new TO t      continues the t of commit 1, and not t_new
 * 4  DROP t_old
 * </pre>
 */
final class Succession {
  private final VersionStore versions;
  private final Route route;
  private final @Nullable CatalogState newest;

  /** {@code newest} tells which tables are there in the end. With none, no later drop counts. */
  Succession(VersionStore versions, Route route, @Nullable CatalogState newest) {
    this.versions = versions;
    this.route = route;
    this.newest = newest;
  }

  /** For a table that was created right after {@code parent}, and has had these names since. */
  @Nullable TableEntry replacedByNew(Collection<String> keys, Point created, Point parent) {
    TableEntry former = lastHolder(keys, parent);
    // A table that was only moved aside, and is still there, keeps its history.
    boolean livesOn =
        former != null
            && created.state().sameTable(former).isPresent()
            && (newest == null || newest.sameTable(former).isPresent());
    return livesOn ? null : former;
  }

  /** The table that last had one of the names, at this point or earlier on the route. */
  @Nullable TableEntry lastHolder(Collection<String> keys, Point start) {
    for (Point at = start;
        at != null;
        at = at.skip(route, keys, versions).before(route, versions)) {
      for (String key : keys) {
        TableEntry holder = at.tableAt(key);
        if (holder != null) {
          return holder;
        }
      }
    }
    return null;
  }

  /**
   * For the table {@code own} of {@code parent}, which was then renamed to {@code key}: the last
   * other table that had that name in its lifetime, unless the two have exchanged names.
   */
  @Nullable TableEntry replacedByRename(String key, TableEntry own, Point parent) {
    // The answer must not depend on where a range begins.
    Route unbounded = route.withoutEnd();
    TableEntry former = null;
    Set<String> ownKeys = new HashSet<>();
    TableEntry version = own;
    for (Point at = parent; at != null && version != null; ) {
      ownKeys.add(version.key());
      former = former == null ? at.tableAt(key) : former;
      if (former != null && former.id().equals(own.id())) {
        return null;
      }
      Point oldest = at.skip(unbounded, List.of(key, version.key()), versions);
      Point before = oldest.before(unbounded, versions);
      version = before == null ? null : oldest.versionIn(before, version);
      at = before;
    }
    boolean exchanged = former != null && holdsAny(former.id(), ownKeys);
    return exchanged ? null : former;
  }

  private boolean holdsAny(String id, Set<String> keys) {
    CatalogState state = newest;
    return state != null
        && keys.stream()
            .flatMap(key -> state.entry(key).stream())
            .anyMatch(entry -> entry instanceof TableEntry table && table.id().equals(id));
  }
}

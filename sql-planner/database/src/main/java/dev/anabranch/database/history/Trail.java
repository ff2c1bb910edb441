package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The versions that a table has on a route, through renames and rebuilds. Finding them reads only
 * commits and catalogs, which no vacuum deletes.
 */
final class Trail {
  /** About what an edit, or the step that is made of it, takes beside its message. */
  private static final long EDIT_BYTES = 700;

  /**
   * A version, and the commit that made it.
   *
   * @param table null if it was dropped
   * @param retained whether a commit that has this version is safe from vacuums
   * @param effect what it did to the version before
   */
  record Edit(
      Authorship by,
      @Nullable TableEntry table,
      boolean retained,
      Effect effect,
      @Nullable Fork fork) {}

  enum Effect {
    /** It may have changed rows. */
    ROWS,
    /** It changed just the name or the constraints. */
    ENTRY,
    COMPACTION,
    /** It is no edit, but the version with which the trail begins. */
    START
  }

  private final VersionStore versions;
  private final Horizon horizon;
  private final Route route;
  private final Succession succession;
  private final long floor;

  /** The names that the table now followed has later on, the last one first. */
  private final Set<String> keys = new LinkedHashSet<>();

  /** While the table is missing: the id of the one whose drop is still to be met. */
  private @Nullable String dropped;

  /** Below the generation {@code floor}, it stops at the first version that has been vacuumed. */
  private Trail(VersionStore versions, Route route, Point head, long floor) {
    this.versions = versions;
    this.horizon = versions.horizon();
    this.route = route;
    this.succession = new Succession(versions, route, head.state());
    this.floor = floor;
  }

  /**
   * The edits, newest first, and last of all the {@link Effect#START}. The head may lack the table:
   * it is then the last one that had this key.
   */
  static List<Edit> of(
      Point head, String key, Route route, long floor, VersionStore versions, Reservation memory) {
    return new Trail(versions, route, head, floor).walk(head, key, memory);
  }

  static long bytesOf(Authorship by) {
    return EDIT_BYTES + 2L * by.message().length();
  }

  private List<Edit> walk(Point head, String key, Reservation memory) {
    List<Edit> edits = new ArrayList<>();
    TableEntry table = head.tableAt(key);
    if (table == null) {
      TableEntry last = succession.lastHolder(List.of(key), head);
      dropped = last == null ? null : last.id();
    }
    boolean retained = false;
    Point at = head;
    while (table != null || dropped != null) {
      retained = retained || horizon.retains(at.commit());
      Point parent = at.before(route, versions);
      if (parent == null && at.commit().hash().equals(route.end())) {
        break;
      }
      TableEntry earlier = parent == null ? null : versionBefore(table, at, parent);
      if (!Objects.equals(earlier, table)) {
        Fork fork =
            parent == null || at.uncommitted()
                ? null
                : Fork.at(at.commit(), parent.commit().hash());
        Edit edit = new Edit(at.authorship(), table, retained, effect(earlier, table, at), fork);
        memory.resize(memory.bytes() + bytesOf(edit.by()));
        edits.add(edit);
        table = earlier;
        retained = false;
        if (parent != null && table != null && edit.effect() == Effect.ROWS && isLost(parent)) {
          at = parent;
          break;
        }
      }
      if (parent == null) {
        break;
      }
      at = parent;
    }
    edits.add(new Edit(at.authorship(), table, retained, Effect.START, null));
    return edits;
  }

  private boolean isLost(Point point) {
    return point.commit().generation() < floor && !horizon.retains(point.commit());
  }

  private @Nullable TableEntry versionBefore(@Nullable TableEntry table, Point at, Point parent) {
    if (table == null) {
      TableEntry last = at.displacedIn(parent, requireNonNull(dropped));
      dropped = last == null ? dropped : null;
      return last;
    }
    TableEntry own = at.versionIn(parent, table);
    if (own != null && own.key().equals(table.key())) {
      return own;
    }
    keys.add(table.key());
    TableEntry former =
        own == null
            ? succession.replacedByNew(keys, at, parent)
            : succession.replacedByRename(table.key(), own, parent);
    if (former == null) {
      return own;
    }
    keys.clear();
    TableEntry alive = parent.state().sameTable(former).orElse(null);
    dropped = alive == null ? former.id() : null;
    return alive;
  }

  private static Effect effect(@Nullable TableEntry before, @Nullable TableEntry after, Point at) {
    if (before == null || after == null || !before.id().equals(after.id())) {
      return Effect.ROWS;
    } else if (before.handle().equals(after.handle())) {
      return Effect.ENTRY;
    } else if (!at.onlyRewrote(after)) {
      return Effect.ROWS;
    }
    boolean same =
        before.displayName().equals(after.displayName())
            && before.definition().equals(after.definition());
    return same ? Effect.COMPACTION : Effect.ENTRY;
  }
}

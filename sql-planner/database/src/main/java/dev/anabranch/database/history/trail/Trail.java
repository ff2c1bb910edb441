package dev.anabranch.database.history.trail;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.memory.MemoryBudget;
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
public final class Trail {
  /** About what an edit, or the step that is made of it, takes beside its message. */
  private static final long EDIT_BYTES = 700;

  /**
   * A version, and the commit that made it.
   *
   * @param table null if it was dropped
   * @param retained true if one of the commits that were read has it, and is safe from vacuums
   * @param effect what it did to the version before
   * @param swappedFrom if it put another table in that one's place, the key which that had until
   *     then
   */
  public record Edit(
      Authorship by,
      @Nullable TableEntry table,
      boolean retained,
      Effect effect,
      @Nullable Fork fork,
      @Nullable String swappedFrom) {}

  public enum Effect {
    /** It may have changed rows. */
    ROWS,
    /** It changed just the name or the constraints. */
    ENTRY,
    COMPACTION,
    /** It is no edit, but the version with which the route begins. */
    START,
    /** The same, where the trail stops early, because all before has been vacuumed. */
    LOST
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

  /**
   * The key by which the table was found. Until it has that, its renames replace no other table.
   */
  private @Nullable String awaited;

  /** Whether another trail is waiting for this one. They do not nest any deeper. */
  private boolean isNested;

  /** Below the generation {@code floor}, it stops at the first version that has been vacuumed. */
  private Trail(VersionStore versions, Route route, @Nullable CatalogState newest, long floor) {
    this.versions = versions;
    this.horizon = versions.horizon();
    this.route = route;
    this.succession = new Succession(versions, route, newest);
    this.floor = floor;
  }

  /**
   * The edits, newest first, and last of all the first version. The head may lack the table: it is
   * then the last one that had this key.
   */
  public static List<Edit> of(
      Point head, String key, Route route, long floor, VersionStore versions, Reservation memory) {
    return new Trail(versions, route, head.state(), floor).walk(head, key, memory);
  }

  /**
   * The same for the past that a table had under {@code formerKey}, before {@code swap} renamed it.
   */
  public static List<Edit> beforeSwap(
      Point swap,
      String key,
      String formerKey,
      long floor,
      VersionStore versions,
      Reservation memory) {
    Trail trail = new Trail(versions, Route.WHOLE, null, floor);
    trail.awaited = formerKey;
    return trail.walk(swap, key, memory);
  }

  public static long bytesOf(Authorship by) {
    return EDIT_BYTES + 2L * by.message().length();
  }

  private List<Edit> walk(Point head, String key, Reservation memory) {
    List<Edit> edits = new ArrayList<>();
    TableEntry table = head.tableAt(key);
    if (table == null) {
      TableEntry last = succession.lastHolder(List.of(key), head);
      table = last == null ? null : follow(last, head);
    }
    boolean retained = false;
    Point at = head;
    while (table != null || dropped != null) {
      retained = retained || horizon.retains(at.commit());
      at = table == null ? at : at.skip(route, List.of(table.key()), versions);
      retained = retained || horizon.retains(at.commit());
      Point parent = at.before(route, versions);
      if (parent == null && route.endsAt(at.commit())) {
        break;
      }
      TableEntry earlier = parent == null ? null : versionBefore(table, at, parent);
      if (!Objects.equals(earlier, table)) {
        Fork fork =
            parent == null || at.uncommitted()
                ? null
                : Fork.at(at.commit(), parent.commit().hash());
        Edit edit =
            new Edit(
                at.authorship(),
                table,
                retained,
                effect(earlier, table, at),
                fork,
                fork == null && !at.uncommitted() ? swappedFrom(table, earlier, at, parent) : null);
        memory.resize(memory.bytes() + bytesOf(edit.by()));
        edits.add(edit);
        table = earlier;
        retained = false;
        if (parent != null && table != null && edit.effect() == Effect.ROWS && isLost(parent)) {
          edits.add(new Edit(parent.authorship(), table, false, Effect.LOST, null, null));
          return edits;
        }
      }
      if (parent == null) {
        break;
      }
      at = parent;
    }
    edits.add(new Edit(at.authorship(), table, retained, Effect.START, null, null));
    return edits;
  }

  private static @Nullable String swappedFrom(
      @Nullable TableEntry table, @Nullable TableEntry earlier, Point at, @Nullable Point parent) {
    TableEntry own = table == null || parent == null ? null : at.versionIn(parent, table);
    return own == null || own.equals(earlier) ? null : own.key();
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
    awaited = table.key().equals(awaited) ? null : awaited;
    if (own != null && (own.key().equals(table.key()) || awaited != null)) {
      return own;
    }
    keys.add(table.key());
    TableEntry merged = own == null ? replacedBySource(table, at, parent) : null;
    if (merged != null) {
      keys.clear();
      return merged;
    }
    TableEntry former =
        own == null
            ? succession.replacedByNew(keys, at, parent)
            : succession.replacedByRename(table.key(), own, parent);
    return former == null ? own : follow(former, parent);
  }

  /** Goes on with another table, and gives its version at this point, if it has one. */
  private @Nullable TableEntry follow(TableEntry other, Point at) {
    keys.clear();
    awaited = other.key();
    TableEntry alive = at.state().sameTable(other).orElse(null);
    dropped = alive == null ? other.id() : null;
    return alive;
  }

  /**
   * The table that a merge's source both renamed and rebuilt, so that neither name nor id is left.
   */
  private @Nullable TableEntry replacedBySource(TableEntry table, Point at, Point parent) {
    Fork fork = at.uncommitted() || isNested ? null : Fork.at(at.commit(), parent.commit().hash());
    if (fork == null || parent.tableAt(table.key()) != null) {
      return null;
    }
    Trail source = new Trail(versions, fork.toBase(versions), at.state(), 0);
    source.isNested = true;
    List<Edit> edits = source.walk(at, table.key(), MemoryBudget.unlimited().reservation(""));
    TableEntry base = edits.get(edits.size() - 1).table();
    return base == null || at.state().sameTable(base).isPresent()
        ? null
        : at.displacedIn(parent, base.id());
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

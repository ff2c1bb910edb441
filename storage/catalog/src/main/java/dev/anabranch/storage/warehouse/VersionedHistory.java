package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.SnapshotInfo;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * A table's snapshots. One version shows only the last few, so the rest are found through commits:
 * by first parents, and through the source of a merge that took the table whole.
 */
final class VersionedHistory implements TableHistory {
  /** The table at a commit, or in the transaction that follows it. */
  private record Step(Commit commit, TableEntry entry, List<TableChange> changes) {}

  /**
   * A snapshot, and where it was found.
   *
   * @param visibleAt the commit that brought it to this ref, which may be a later merge
   */
  private record Found(
      SnapshotChain.Link link, Commit holder, VersionedTable table, Commit visibleAt) {}

  private final VersionStore versions;
  private final Tables tables;
  private final CatalogView catalog;
  private final Step newest;
  private final Horizon horizon;

  VersionedHistory(
      VersionStore versions,
      Tables tables,
      CatalogView catalog,
      Commit head,
      TableEntry entry,
      List<TableChange> uncommitted) {
    this.versions = versions;
    this.tables = tables;
    this.catalog = catalog;
    this.newest = new Step(head, entry, uncommitted);
    this.horizon = versions.horizon();
  }

  @Override
  public TableState find(long snapshotId) {
    // Other engines show the ids in Iceberg's metadata.
    Snapshot stored = tables.load(newest.entry()).snapshot(snapshotId);
    long id = stored == null ? snapshotId : SnapshotIds.of(stored);
    Walk walk = new Walk(found -> found.link().id() == id);
    Found found = walk.run();
    if (found != null) {
      return new TableState(found.holder(), found.table(), found.link().rows());
    }
    if (walk.metVacuum) {
      throw SqlState.VACUUMED.error(
          "The table %s has no snapshot %d left on %s, whose older data has been vacuumed."
              + " table_history('%s') lists those that remain.",
          newest.entry().displayName(), snapshotId, catalog, newest.entry().displayName());
    }
    throw TableHistory.unknownSnapshot(newest.entry(), snapshotId, catalog);
  }

  @Override
  public List<SnapshotInfo> snapshots() {
    Table present = tables.load(newest.entry());
    Map<Long, SnapshotInfo> newestFirst = new LinkedHashMap<>();
    new Walk(
            found -> {
              // A rollback brings old snapshots again. Each is listed where it first came.
              List<Table> stored = List.of(present, tables.load(found.table().entry()));
              newestFirst.remove(found.link().id());
              newestFirst.put(found.link().id(), found.link().describe(found.visibleAt(), stored));
              return false;
            })
        .run();
    List<SnapshotInfo> all = new ArrayList<>(newestFirst.values());
    Collections.reverse(all);
    return all;
  }

  @Override
  public @Nullable Long currentId() {
    return SnapshotIds.of(tables.load(newest.entry()).contents());
  }

  /** One pass over the snapshots, newest first, until one is wanted. */
  private final class Walk {
    private final Predicate<Found> wanted;
    private final Set<Hash> mergedIn = new HashSet<>();
    private Tail lastTail = Tail.NONE;
    private boolean metVacuum;

    Walk(Predicate<Found> wanted) {
      this.wanted = wanted;
    }

    @Nullable Found run() {
      Step committed = stepAt(newest.commit(), newest.entry());
      Found uncommitted = visit(newest, committed, newest.commit());
      return uncommitted != null ? uncommitted : follow(committed, null, null);
    }

    /** With a {@code merge}, this is its source, which ends where the target's snapshot is met. */
    private @Nullable Found follow(
        @Nullable Step first, @Nullable Commit merge, @Nullable Long target) {
      for (Step step = first; step != null; ) {
        if (merge != null && !isNewToTarget(step, target)) {
          return null;
        }
        Commit visibleAt = merge == null ? step.commit() : merge;
        Step parent = parentOf(step, 0);
        Step source = parentOf(step, 1);
        boolean tookSource =
            source != null
                && horizon.retainsWritesOf(step.commit())
                && isRetained(source)
                && Objects.equals(idAt(step), idAt(source));
        Found found =
            tookSource ? follow(source, visibleAt, idAt(parent)) : visit(step, parent, visibleAt);
        if (found != null) {
          return found;
        }
        step = parent;
      }
      return null;
    }

    private boolean isNewToTarget(Step step, @Nullable Long target) {
      metVacuum |= !isRetained(step);
      return isRetained(step)
          && !Objects.equals(idAt(step), target)
          && mergedIn.add(step.commit().hash());
    }

    /** Offers the snapshots that this step added. */
    private @Nullable Found visit(Step step, @Nullable Step parent, Commit visibleAt) {
      if (!isRetained(step)) {
        metVacuum = true;
        return null;
      }
      if (parent != null
          && isRetained(parent)
          && parent.entry().handle().equals(step.entry().handle())) {
        return null;
      }
      boolean keptWrites = step == newest || horizon.retainsWritesOf(step.commit());
      SnapshotChain chain = chainAt(step, keptWrites);
      List<SnapshotChain.Link> links = chain.after(idAt(parent));
      for (SnapshotChain.Link link : links) {
        if (link != links.get(0) && !(keptWrites && chain.isWhole(link, horizon, tables.files()))) {
          metVacuum = true;
        } else {
          Found found = new Found(link, step.commit(), chain.table(), visibleAt);
          if (wanted.test(found)) {
            return found;
          }
        }
      }
      return null;
    }

    private @Nullable Long idAt(@Nullable Step step) {
      return step == null || !isRetained(step) ? null : chainAt(step, false).id();
    }

    /** The table as it was written, unless a vacuum has left only its flush. */
    private SnapshotChain chainAt(Step step, boolean withChanges) {
      Flush flush = tables.flushOf(step.entry());
      boolean asWritten = flush == null || horizon.covers(flush.number());
      VersionedTable table = tables.load(step.entry(), asWritten ? null : flush);
      TailPointer pointer = asWritten ? MetadataPointer.tailOf(step.entry()) : null;
      return new SnapshotChain(
          table,
          new TableContents(table.currentSnapshot(), pointer == null ? Tail.NONE : read(pointer)),
          withChanges ? step.changes() : List.of());
    }

    /** An older version's tail mostly begins the last one, which the cache need not have kept. */
    private Tail read(TailPointer pointer) {
      Tail prefix = lastTail.prefix(pointer);
      lastTail = prefix == null ? tables.tails().read(pointer) : prefix;
      return lastTail;
    }
  }

  private boolean isRetained(Step step) {
    return horizon.retains(step.commit());
  }

  /** Null if the commit has no such parent, or the table is not in it. */
  private @Nullable Step parentOf(Step step, int position) {
    List<Hash> parents = step.commit().parents();
    return position < parents.size()
        ? stepAt(versions.commitOf(parents.get(position)), step.entry())
        : null;
  }

  private @Nullable Step stepAt(Commit commit, TableEntry table) {
    return versions
        .stateOf(commit)
        .sameTable(table)
        .map(entry -> new Step(commit, entry, commit.changes()))
        .orElse(null);
  }
}

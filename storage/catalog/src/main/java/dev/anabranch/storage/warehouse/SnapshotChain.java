package dev.anabranch.storage.warehouse;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.access.SnapshotInfo;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.version.Horizon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The writes that led to one version of a table, as far back as that version shows them: the
 * segments of its tail, the snapshots in its metadata, and the tails that its commit moved to
 * files.
 *
 * @param changes what its commit, or the open transaction, did
 */
record SnapshotChain(VersionedTable table, TableContents contents, List<TableChange> changes) {
  /**
   * One write.
   *
   * @param rows the table after it
   * @param origin the Iceberg snapshot that it made, before any fold; null for a segment
   */
  record Link(long id, @Nullable Long parentId, TableContents rows, @Nullable Snapshot origin) {
    /** {@code stored} are versions of the table that may have moved its segment to files. */
    SnapshotInfo describe(Commit visibleAt, List<Table> stored) {
      return new SnapshotInfo(
          id,
          parentId,
          visibleAt.time(),
          visibleAt.hash(),
          origin == null ? operationOf(rows.tail().segment()) : origin.operation(),
          manifestListIn(stored),
          origin == null ? summaryOf(rows) : origin.summary());
    }

    private @Nullable String manifestListIn(List<Table> stored) {
      if (origin != null) {
        return requireNonNull(rows.snapshot()).manifestListLocation();
      }
      String newest = null;
      for (Table version : stored) {
        for (Snapshot snapshot : version.snapshots()) {
          newest = SnapshotIds.of(snapshot) == id ? snapshot.manifestListLocation() : newest;
        }
      }
      return newest;
    }
  }

  /** The newest write's. */
  @Nullable Long id() {
    return SnapshotIds.of(contents);
  }

  /** The writes after the one with this id, newest first; all that it shows if it has no such. */
  List<Link> after(@Nullable Long known) {
    List<Link> links = new ArrayList<>();
    TableContents at = contents;
    while (!Objects.equals(SnapshotIds.of(at), known) && SnapshotIds.of(at) != null) {
      long id = requireNonNull(SnapshotIds.of(at));
      TableContents small = at.tail().isEmpty() ? beforeMove(id, at) : at;
      Tail written = SnapshotIds.lastWrite(small.tail());
      Link link;
      if (written.isEmpty()) {
        Snapshot snapshot = requireNonNull(at.snapshot());
        Snapshot origin = beforeFolds(snapshot);
        link =
            new Link(id, SnapshotIds.parentOf(origin, table), TableContents.of(snapshot), origin);
        at = TableContents.of(parentOf(origin));
      } else {
        at = new TableContents(small.snapshot(), written.previous());
        link = new Link(id, SnapshotIds.of(at), new TableContents(small.snapshot(), written), null);
      }
      links.add(link);
      if (Objects.equals(link.parentId(), known)) {
        break;
      }
    }
    return links;
  }

  /** A metadata file goes on listing older snapshots after a vacuum has taken their files. */
  boolean isWhole(Link link, Horizon horizon, WarehouseFiles stored) {
    Snapshot files = link.rows().snapshot();
    return link.origin() == null
        || Objects.equals(files, contents.snapshot())
        || stored.isReceived(requireNonNull(files))
        || horizon.covers(WarehouseFiles.beganOf(files));
  }

  private @Nullable Snapshot parentOf(Snapshot snapshot) {
    return snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
  }

  private Snapshot beforeFolds(Snapshot snapshot) {
    Snapshot parent = parentOf(snapshot);
    return parent != null && SnapshotIds.of(parent) == SnapshotIds.of(snapshot)
        ? beforeFolds(parent)
        : snapshot;
  }

  /** The tail that became this snapshot, if the commit itself moved one; else the snapshot. */
  private TableContents beforeMove(long id, TableContents moved) {
    for (TableChange change : changes) {
      if (change.kind() == TableChange.Kind.REWRITE
          && change.table().equals(table.entry().id())
          && change.start().tail() != null
          && change.end().tail() == null) {
        Tail tail = table.contentsAt(change.start()).tail();
        Snapshot base = parentOf(beforeFolds(requireNonNull(moved.snapshot())));
        TableContents before = new TableContents(base, tail);
        String list = base == null ? null : base.manifestListLocation();
        if (Objects.equals(list, tail.base().manifestList())
            && Objects.equals(SnapshotIds.of(before), id)) {
          return before;
        }
      }
    }
    return moved;
  }

  private static String operationOf(Segment segment) {
    if (segment.rows().size() == 0) {
      return DataOperations.DELETE;
    }
    return segment.removed().isEmpty() ? DataOperations.APPEND : DataOperations.OVERWRITE;
  }

  /** Only counts of rows, which do not depend on when its tail is flushed. */
  private static Map<String, String> summaryOf(TableContents rows) {
    Map<String, String> summary = new HashMap<>();
    Segment segment = rows.tail().segment();
    if (segment.rows().size() > 0) {
      summary.put(SnapshotSummary.ADDED_RECORDS_PROP, Integer.toString(segment.rows().size()));
    }
    if (!segment.removed().isEmpty()) {
      summary.put(SnapshotSummary.DELETED_RECORDS_PROP, Long.toString(segment.removedCount()));
    }
    Long stored = liveRowsOf(rows.snapshot());
    if (stored != null) {
      Tail.Size size = rows.tail().size();
      summary.put(
          SnapshotSummary.TOTAL_RECORDS_PROP,
          Long.toString(stored + size.added() - size.removed()));
    }
    return summary;
  }

  /** Null if the snapshot's summary does not tell. */
  private static @Nullable Long liveRowsOf(@Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return 0L;
    }
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    long rows = NumberUtils.toLong(summary.get(SnapshotSummary.TOTAL_RECORDS_PROP), -1);
    long deleted = NumberUtils.toLong(summary.get(SnapshotSummary.TOTAL_POS_DELETES_PROP), -1);
    boolean known =
        rows >= 0 && deleted >= 0 && "0".equals(summary.get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
    return known ? Long.valueOf(rows - deleted) : null;
  }
}

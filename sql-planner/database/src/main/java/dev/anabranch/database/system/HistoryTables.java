package dev.anabranch.database.system;

import dev.anabranch.storage.access.SnapshotInfo;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of {@code table_history} and {@code table_snapshot}. */
public final class HistoryTables {
  private HistoryTables() {}

  public static RowSource history(TableHistory history) {
    List<SnapshotInfo> snapshots = history.snapshots();
    Map<Long, @Nullable Long> parents = new HashMap<>();
    snapshots.forEach(snapshot -> parents.put(snapshot.id(), snapshot.parentId()));
    Set<Long> ancestors = new HashSet<>();
    Long id = history.currentId();
    while (id != null && ancestors.add(id)) {
      id = parents.get(id);
    }
    return ids("table_history", "made_current_at")
        .column(
            "is_current_ancestor", DataType.BOOLEAN, snapshot -> ancestors.contains(snapshot.id()))
        .text("commit_hash", SnapshotInfo::commit)
        .of(snapshots);
  }

  public static RowSource snapshots(TableHistory history) {
    List<SnapshotInfo> snapshots = history.snapshots();
    return ids("table_snapshot", "committed_at")
        .text("operation", SnapshotInfo::operation)
        .text("manifest_list", SnapshotInfo::manifestList)
        .column("summary", DataType.map(DataType.VARCHAR, DataType.VARCHAR), SnapshotInfo::summary)
        .of(snapshots);
  }

  /**
   * Shows the commit's time, not the snapshot's, so that {@code AT TIMESTAMP} with it finds the
   * snapshot.
   */
  private static Listing<SnapshotInfo> ids(String name, String timeColumn) {
    return new Listing<SnapshotInfo>(name)
        .column(timeColumn, DataType.TIMESTAMPTZ, SnapshotInfo::time)
        .column("snapshot_id", DataType.BIGINT, SnapshotInfo::id)
        .column("parent_id", DataType.BIGINT, SnapshotInfo::parentId);
  }
}

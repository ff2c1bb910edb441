package dev.anabranch.database.system;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;

/** The rows of {@code table_history} and {@code table_snapshot}. */
public final class HistoryTables {
  private HistoryTables() {}

  public static RowSource history(TableHistory history) {
    List<TableState> states = history.snapshots();
    Map<Long, Snapshot> byId = new HashMap<>();
    states.forEach(state -> byId.put(snapshotOf(state).snapshotId(), snapshotOf(state)));
    Set<Long> ancestors = new HashSet<>();
    for (Snapshot snapshot = history.current();
        snapshot != null;
        snapshot = byId.get(snapshot.parentId())) {
      ancestors.add(snapshot.snapshotId());
    }
    return ids("table_history", "made_current_at")
        .column(
            "is_current_ancestor",
            DataType.BOOLEAN,
            state -> ancestors.contains(snapshotOf(state).snapshotId()))
        .text("commit_hash", state -> state.holder() == null ? null : state.holder().hash())
        .of(states);
  }

  public static RowSource snapshots(TableHistory history) {
    return ids("table_snapshot", "committed_at")
        .text("operation", state -> snapshotOf(state).operation())
        .text("manifest_list", state -> snapshotOf(state).manifestListLocation())
        .column(
            "summary",
            DataType.map(DataType.VARCHAR, DataType.VARCHAR),
            state -> snapshotOf(state).summary())
        .of(history.snapshots());
  }

  /**
   * Shows the commit's time, not the snapshot's, so that {@code AT TIMESTAMP} with it finds the
   * snapshot.
   */
  private static Listing<TableState> ids(String name, String timeColumn) {
    return new Listing<TableState>(name)
        .column(timeColumn, DataType.TIMESTAMPTZ, TableState::time)
        .column("snapshot_id", DataType.BIGINT, state -> snapshotOf(state).snapshotId())
        .column("parent_id", DataType.BIGINT, state -> snapshotOf(state).parentId());
  }

  private static Snapshot snapshotOf(TableState state) {
    return requireNonNull(state.snapshot());
  }
}

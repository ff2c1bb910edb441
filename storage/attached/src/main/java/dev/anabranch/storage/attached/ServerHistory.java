package dev.anabranch.storage.attached;

import dev.anabranch.storage.access.SnapshotInfo;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.metadata.TableEntry;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** The snapshots that a table's metadata still lists. */
record ServerHistory(AttachedView catalog, TableEntry entry) implements TableHistory {
  @Override
  public TableState find(long snapshotId) {
    Snapshot snapshot = catalog.load(entry).snapshot(snapshotId);
    if (snapshot == null) {
      throw TableHistory.unknownSnapshot(entry, snapshotId, catalog);
    }
    return new TableState(null, catalog.loadAsOf(entry, snapshot), TableContents.of(snapshot));
  }

  @Override
  public List<SnapshotInfo> snapshots() {
    return catalog.load(entry).operations().current().snapshots().stream()
        .map(
            snapshot ->
                new SnapshotInfo(
                    snapshot.snapshotId(),
                    snapshot.parentId(),
                    Instant.ofEpochMilli(snapshot.timestampMillis()),
                    null,
                    snapshot.operation(),
                    snapshot.manifestListLocation(),
                    snapshot.summary()))
        .toList();
  }

  @Override
  public @Nullable Long currentId() {
    Snapshot current = catalog.load(entry).currentSnapshot();
    return current == null ? null : current.snapshotId();
  }
}

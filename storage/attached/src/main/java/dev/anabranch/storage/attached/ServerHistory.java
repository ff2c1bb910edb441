package dev.anabranch.storage.attached;

import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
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
    return new TableState(null, catalog.loadAsOf(entry, snapshot), snapshot);
  }

  @Override
  public List<TableState> snapshots() {
    VersionedTable table = catalog.load(entry);
    return table.operations().current().snapshots().stream()
        .map(snapshot -> new TableState(null, table, snapshot))
        .toList();
  }

  @Override
  public @Nullable Snapshot current() {
    return catalog.load(entry).currentSnapshot();
  }
}

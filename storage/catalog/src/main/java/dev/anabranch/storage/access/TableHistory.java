package dev.anabranch.storage.access;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The snapshots of one table. */
public interface TableHistory {
  /** The table as it was when the snapshot was made, or the user's error. */
  TableState find(long snapshotId);

  /** Oldest first. */
  List<SnapshotInfo> snapshots();

  /** Null if the table was never written. */
  @Nullable Long currentId();

  static AnabranchException unknownSnapshot(TableEntry table, long id, CatalogView catalog) {
    return SqlState.UNKNOWN_OBJECT.error(
        "The table %s has no snapshot %d on %s. table_history('%s') lists them.",
        table.displayName(), id, catalog, table.displayName());
  }
}

package dev.anabranch.database.resolve;

import dev.anabranch.database.system.FileTables;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.WriteResources;
import java.util.function.Function;

/**
 * Shows a table as Iceberg's files, which lack the rows of its tail until a flush. Where none can
 * be made, as on a read-only connection or for uncommitted rows, the tail is moved to temporary
 * files. They are what a flush would write.
 */
record TableFiles(Warehouse warehouse, WriteResources resources, boolean readOnly) {
  /** Flushes the state if it can. Returns whether loading its entry now gives its rows in files. */
  boolean flush(TableState state) {
    if (state.contents().tail().isEmpty() || !state.isLastOfCommit()) {
      return false;
    }
    TableEntry entry = state.table().entry();
    if (!readOnly && state.isCommitted(warehouse.versions())) {
      try {
        new TailFlush(warehouse, resources).flush(state.commit(), entry);
      } catch (AnabranchException e) {
        // A query must not fail because the disk is full, or its user may not write.
        Cancellation.current().check();
      }
    }
    return warehouse.tables().flushOf(entry) != null;
  }

  RowSource list(TableState state, Function<FileTables, RowSource> listing) {
    if (state.contents().tail().isEmpty()) {
      return listing.apply(
          new FileTables(state.table(), state.contents().snapshot(), location -> false));
    }
    if (flush(state)) {
      VersionedTable flushed = warehouse.tables().load(state.table().entry());
      return listing.apply(new FileTables(flushed, flushed.currentSnapshot(), location -> false));
    }
    TableWorkspace scratch = warehouse.tables().newScratchWorkspace(resources.settings());
    try {
      VersionedTable table = scratch.load(state.table().entry(), state.table().flush());
      table.restore(state.contents());
      Rewrites.settle(table, resources);
      return listing.apply(new FileTables(table, table.currentSnapshot(), scratch::wrote));
    } finally {
      scratch.discard();
    }
  }
}

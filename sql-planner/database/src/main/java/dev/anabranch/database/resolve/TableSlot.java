package dev.anabranch.database.resolve;

import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.engine.plan.SourceSlot;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A table that a kept plan scans: where to find it, and the definition that it must have. */
final class TableSlot {
  /** A plan that went by a table's size is made again once that is off by this factor. */
  private static final int SIZE_FACTOR = 4;

  /** Sizes below this count as equal. */
  private static final int FEW_ROWS = 2;

  private final @Nullable String ref;
  private final String key;
  private final PlannedTable planned;
  private final SourceSlot slot;

  /** Spares the next run the opening of the same state, without keeping that state alive. */
  private volatile WeakReference<Opened> last = new WeakReference<>(null);

  /** A flush moves the same state to other files, and a later vacuum may delete the old ones. */
  private record Opened(TableEntry entry, long horizon, ScanCache cache, RowSource rows) {}

  /** A null {@code ref} stands for whichever the connection is on. */
  TableSlot(@Nullable String ref, TableEntry entry, VersionedTable table, SourceSlot slot) {
    this.ref = ref;
    this.key = entry.key();
    this.planned = PlannedTable.of(table);
    this.slot = slot;
  }

  SourceSlot slot() {
    return slot;
  }

  /** The table's rows in the transaction; null if its name now means something else. */
  @Nullable RowSource rowsIn(
      SessionDefaults defaults, Transaction transaction, SessionResources resources) {
    Revision revision = transaction.revision(ref == null ? defaults.ref() : ref);
    if (!(revision.state().entry(key).orElse(null) instanceof TableEntry entry)) {
      return null;
    }
    transaction.recordRead(revision, key);
    ScanCache cache = resources.scanCache();
    long horizon = resources.versions().horizon().number();
    Opened known = last.get();
    if (known != null
        && known.cache() == cache
        && known.horizon() == horizon
        && (known.entry() == entry || known.entry().equals(entry))) {
      return known.rows();
    }
    RowSource rows = rowsOf(revision.catalog().load(entry), cache);
    if (rows != null) {
      last = new WeakReference<>(new Opened(entry, horizon, cache, rows));
    }
    return rows;
  }

  /** Null if the table is not defined as the plan expects. */
  @Nullable RowSource rowsOf(VersionedTable table, ScanCache cache) {
    return planned.describes(table)
        ? TableRelations.rowsOf(
            slot.name(),
            table,
            slot.fields().subList(0, slot.fields().size() - TableSource.HIDDEN_FIELDS.size()),
            cache)
        : null;
  }

  /**
   * Puts the rows in their place. Returns false if there are none, or the plan does not suit them.
   */
  boolean fill(RowSource[] sources, @Nullable RowSource rows) {
    if (rows == null) {
      return false;
    }
    sources[slot.index()] = rows;
    if (Double.isNaN(slot.plannedRows())) {
      return true;
    }
    double then = Math.max(FEW_ROWS, slot.plannedRows());
    double now = Math.max(FEW_ROWS, rows.estimatedRows());
    return now < SIZE_FACTOR * then && then < SIZE_FACTOR * now;
  }
}

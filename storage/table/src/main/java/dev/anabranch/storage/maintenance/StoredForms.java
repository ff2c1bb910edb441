package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import org.jspecify.annotations.Nullable;

/**
 * The forms in which a retained state of a table must stay readable. One with a tail may have two:
 * as it was written, and as a flush has stored it. Work that began after the flush uses only the
 * flush's files, so the first form expires once the horizon has passed the flush.
 *
 * @param flush null if there has been none
 */
record StoredForms(TableEntry entry, @Nullable Flush flush, boolean asWritten) {
  static StoredForms of(TableEntry entry, Tables tables, long horizon) {
    Flush flush = tables.flushOf(entry);
    return new StoredForms(entry, flush, flush == null || flush.number() >= horizon);
  }
}

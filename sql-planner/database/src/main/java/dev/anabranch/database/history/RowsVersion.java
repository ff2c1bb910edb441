package dev.anabranch.database.history;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import org.jspecify.annotations.Nullable;

/** A version of the table whose rows can still be read. */
record RowsVersion(TableEntry entry, VersionColumns columns) {

  TableSource rows(VersionedTable loaded, ScanCache cache) {
    return new TableSource(
        entry.displayName(), loaded, loaded.contents(), columns.schema(), columns.fields(), cache);
  }

  /** Whether both are stored alike and show the same columns, and so have equal rows. */
  static boolean same(@Nullable RowsVersion one, @Nullable RowsVersion other) {
    return (one == null || other == null)
        ? one == null && other == null
        : one.entry.handle().equals(other.entry.handle()) && one.columns.showsAs(other.columns);
  }
}

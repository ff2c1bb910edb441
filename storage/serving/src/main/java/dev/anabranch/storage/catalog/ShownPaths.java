package dev.anabranch.storage.catalog;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.moved.MovedTables;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.write.WriteResources;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The paths by which an engine knows a table's files. They differ from the stored ones where the
 * warehouse has been moved, copied or cloned.
 *
 * @param io the engine's. A {@link CatalogIo} finds moved files itself, and so needs no local
 *     copies
 */
record ShownPaths(RefView ref, FileIO io) {
  /** Writes whatever {@link #locationOf} needs for this table, which is in Iceberg's files. */
  void prepare(RefView.Held held) {
    if (io instanceof CatalogIo resolver) {
      resolver.catchUp(ref.warehouse().tables().io());
      return;
    }
    if (MovedTables.isReady(held.table(), ref.warehouse())) {
      return;
    }
    if (ref.settings().flag(Property.READ_ONLY)) {
      throw SqlState.READ_ONLY.error(
          "%s on '%s' has files that were written at another location, and read_only=true forbids"
              + " writing metadata that names them here. Run FLUSH CATALOG AT REF '%s' through the"
              + " driver on %s, or leave read_only out.",
          held.table().displayName(),
          ref.ref(),
          ref.ref().replace("'", "''"),
          ref.warehouse().location());
    }
    with(moved -> moved.write(held.commit(), held.table()));
  }

  /** The same for a table that is about to be committed. */
  void prepare(TableEntry saved) {
    if (!(io instanceof CatalogIo) && !MovedTables.isReady(saved, ref.warehouse())) {
      with(moved -> moved.writeAhead(saved));
    }
  }

  /** Of the metadata file that the engine gets. */
  String locationOf(TableEntry entry) {
    return io instanceof CatalogIo
        ? ref.warehouse().tables().metadataLocation(entry)
        : MovedTables.locationOf(entry, ref.warehouse());
  }

  /** See {@link MovedTables#restore}. {@code shown} is what the engine got for {@code base}. */
  TableMetadata restore(VersionedTable base, TableMetadata shown, TableMetadata next, long began) {
    return MovedFiles.isCopy(shown.metadataFileLocation())
        ? with(moved -> moved.restore(base, next, began))
        : next;
  }

  private <T> T with(Function<MovedTables, T> work) {
    Settings settings = ref.settings();
    try (ScanCache cache = ScanCache.withoutColumns();
        MemoryBudget memory = MemoryBudget.ofHeap(settings.bytes(Property.MEMORY_LIMIT))) {
      return work.apply(
          new MovedTables(ref.warehouse(), new WriteResources(cache, memory, settings)));
    }
  }
}

package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Loads tables for editing, and tracks the files written so that a rollback can delete them. */
public final class TableWorkspace {
  private final Tables tables;
  private final String folder;
  private final WarehouseIo io;
  private final Consumer<Collection<String>> delete;
  private final Set<String> written = ConcurrentHashMap.newKeySet();

  TableWorkspace(
      Tables tables, String folder, WarehouseIo io, Consumer<Collection<String>> delete) {
    this.tables = tables;
    this.folder = folder;
    this.io = io;
    this.delete = delete;
  }

  public VersionedTable load(TableEntry entry) {
    return load(entry, tables.flushOf(entry));
  }

  /** See {@link Tables#load(TableEntry, Flush)}. */
  public VersionedTable load(TableEntry entry, @Nullable Flush flush) {
    return tables.load(entry, flush, folder + entry.id(), io, written::add);
  }

  /** The table with no rows and no snapshots. Saving it always writes a metadata file. */
  public VersionedTable emptied(VersionedTable table) {
    TableMetadata old = table.operations().current();
    TableMetadata.Builder bare =
        TableMetadata.buildFrom(old)
            .setProperties(old.properties())
            .setProperties(SinkMarkers.of(old).asProperties());
    old.refs().keySet().forEach(bare::removeRef);
    TableEntry entry = table.entry();
    return new VersionedTable(
        entry.stored(new MetadataPointer(MetadataPointer.pathOf(entry)), entry.loads()),
        bare.removeSnapshots(old.snapshots()).build(),
        homeOf(entry));
  }

  /** An empty table of this shape, with the name, id and loads of {@code entry}. */
  public VersionedTable create(TableEntry entry, TableShape shape) {
    TableEntry blank =
        TableEntry.blank(entry.schema(), entry.name(), entry.id(), TableHandle.Draft.UNSAVED);
    return new VersionedTable(
        blank.defined(shape.definition()).stored(blank.handle(), entry.loads()),
        shape.toNewMetadata(entry.id(), io.folderOf(folder + entry.id()).location(), entry.name()),
        homeOf(entry));
  }

  /** Whether its changes are never to be committed. */
  public boolean isScratch() {
    return !folder.isEmpty();
  }

  TableHome homeOf(TableEntry entry) {
    return tables.homeOf(entry, folder + entry.id(), io, written::add);
  }

  public int fileCount() {
    return written.size();
  }

  /** Deletes the files that were written, but for those that are still needed. */
  public void retain(Predicate<String> needed) {
    for (String location : List.copyOf(written)) {
      if (!needed.test(location)) {
        io.deleteFile(location);
        written.remove(location);
      }
    }
  }

  public boolean wrote(String location) {
    return written.contains(location);
  }

  /** Deletes what was written. Never call it once a commit may name the files. */
  public void discard() {
    try {
      // The work may have failed because it was cancelled.
      Cancellation.NEVER.during(
          () -> {
            delete.accept(written);
            return written;
          });
    } catch (AnabranchException ignored) {
      // Files that no commit names are harmless, and the caller has its own outcome to report.
    }
  }
}

package dev.anabranch.storage.moved;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.stream.StandIns;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** Translates between a table as the warehouse stores it, and as other engines must see it. */
public record MovedTables(Warehouse warehouse, WriteResources resources) {
  /**
   * Where engines find the table's metadata, once it {@link #isReady}. It has no unflushed tail.
   */
  public static String locationOf(TableEntry entry, Warehouse warehouse) {
    Tables tables = warehouse.tables();
    String location = tables.metadataLocation(entry);
    return new RootCheck(warehouse).isLocal(tables.load(entry).operations().current())
        ? location
        : new MovedFiles(tables.io()).copyOf(location);
  }

  /** Whether the table needs no local copies, or has them. */
  public static boolean isReady(TableEntry entry, Warehouse warehouse) {
    String location = locationOf(entry, warehouse);
    return !MovedFiles.isCopy(location) || warehouse.tables().io().newInputFile(location).exists();
  }

  /**
   * Writes what is lacking for the tables of these flushed commits, and returns those that needed
   * it.
   */
  public List<TableEntry> writeAll(List<Commit> commits) {
    Map<TableEntry, Commit> holders = new LinkedHashMap<>();
    for (Commit commit : commits) {
      warehouse
          .versions()
          .stateOf(commit)
          .entries(TableEntry.class)
          .forEach(entry -> holders.putIfAbsent(entry, commit));
    }
    List<TableEntry> lacking =
        warehouse
            .ioPool()
            .map(
                List.copyOf(holders.keySet()),
                entry -> Optional.of(entry).filter(any -> !isReady(entry, warehouse)))
            .stream()
            .flatMap(Optional::stream)
            .toList();
    lacking.forEach(entry -> write(requireNonNull(holders.get(entry)), entry));
    return lacking;
  }

  /** Writes the local copies of a table of this commit, and returns {@link #locationOf} it. */
  public String write(Commit commit, TableEntry entry) {
    long erased = warehouse.erasureLog().latest();
    warehouse.versions().horizon().requireRetained(commit);
    VersionedTable table = warehouse.tables().load(entry);
    LocalCopies copies = new LocalCopies(warehouse, new DeleteRewrite(table, resources));
    try {
      return copies.write(table.operations().current());
    } finally {
      // Manifests hold values, and an erasure's sweep may have passed already.
      if (warehouse.erasureLog().latestOf(entry.id()) > erased) {
        copies.discard();
      }
    }
  }

  /** The same for a state that is about to be committed. */
  public String writeAhead(TableEntry entry) {
    VersionedTable table = warehouse.tables().load(entry);
    return new LocalCopies(warehouse, new DeleteRewrite(table, resources))
        .write(table.operations().current());
  }

  /**
   * The metadata to store for what an engine made of the local copy of {@code base}.
   *
   * @param began the log number for the new files, which their commit must have begun by
   */
  public TableMetadata restore(VersionedTable base, TableMetadata next, long began) {
    return new PathRestore(
            warehouse, new DeleteRewrite(base, resources), base.operations().current(), began)
        .apply(StandIns.removeFrom(next));
  }
}

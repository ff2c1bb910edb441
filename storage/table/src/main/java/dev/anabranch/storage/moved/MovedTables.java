package dev.anabranch.storage.moved;

import dev.anabranch.storage.error.Cancellation;

import java.util.ArrayList;

import dev.anabranch.storage.commit.Commit;

import org.apache.iceberg.TableMetadata;

import dev.anabranch.storage.metadata.TableEntry;

import dev.anabranch.storage.iceberg.VersionedTable;

import dev.anabranch.storage.write.WriteResources;

import dev.anabranch.storage.fileio.MovedFiles;

import java.util.Optional;

import java.util.Set;

import dev.anabranch.storage.warehouse.Warehouse;

import java.util.List;

import dev.anabranch.storage.fileio.WarehouseIo;

import java.util.HashSet;

/** Translates between a table as the warehouse stores it, and as other engines must see it. */
public record MovedTables(Warehouse warehouse, WriteResources resources) {
  /** Where engines find this metadata with local paths; empty if that is yet to be written. */
  public static Optional<String> find(TableMetadata stored, Warehouse warehouse) {
    String location = stored.metadataFileLocation();
    if (new RootCheck(warehouse).isLocal(stored)) {
      return Optional.of(location);
    }
    WarehouseIo io = warehouse.tables().io();
    return Optional.of(new MovedFiles(io).copyOf(location))
        .filter(copy -> io.newInputFile(copy).exists());
  }

  /** Writes what is lacking for the tables of these commits, and returns those that needed it. */
  public List<TableEntry> writeAll(List<Commit> commits) {
    List<TableEntry> written = new ArrayList<>();
    Set<TableEntry> seen = new HashSet<>();
    for (Commit commit : commits) {
      for (TableEntry entry : warehouse.versions().stateOf(commit).entries(TableEntry.class)) {
        Cancellation.current().check();
        if (seen.add(entry)
            && find(warehouse.tables().load(entry).operations().current(), warehouse).isEmpty()) {
          write(commit, entry);
          written.add(entry);
        }
      }
    }
    return written;
  }

  /** Writes the local copies of a table of this commit. It has no tail, or has been flushed. */
  public void write(Commit commit, TableEntry entry) {
    long erased = warehouse.erasureLog().latest();
    warehouse.versions().horizon().requireRetained(commit);
    VersionedTable table = warehouse.tables().load(entry);
    LocalCopies copies = new LocalCopies(warehouse, new DeleteRewrite(table, resources));
    try {
      copies.write(table.operations().current());
    } finally {
      // Manifests hold values, and an erasure's sweep may have passed already.
      if (warehouse.erasureLog().latestOf(entry.id()) > erased) {
        copies.discard();
      }
    }
  }

  /** The same for a state that is about to be committed. Returns its metadata's local location. */
  public String writeAhead(TableEntry entry) {
    VersionedTable table = warehouse.tables().load(entry);
    TableMetadata stored = table.operations().current();
    return find(stored, warehouse)
        .orElseGet(
            () -> new LocalCopies(warehouse, new DeleteRewrite(table, resources)).write(stored));
  }

  /**
   * The metadata to store for what an engine made of the local copy of {@code base}.
   *
   * @param began the log number for the new files, which their commit must have begun by
   */
  public TableMetadata restore(VersionedTable base, TableMetadata next, long began) {
    return new PathRestore(
            warehouse, new DeleteRewrite(base, resources), base.operations().current(), began)
        .apply(next);
  }
}
